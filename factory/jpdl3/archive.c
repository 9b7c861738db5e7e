#include "factory/jpdl3/archive.h"

#include <osflow/sys/store.h>

#ifdef HAVE_ZIP
#include <zip.h>

#define ENTRY "processdefinition.xml"

static osf_status refuse(osf_report *report, zip_error_t *error)
{
    if (zip_error_code_zip(error) == ZIP_ER_MEMORY)
        return OSF_ENOMEM;
    return osf_report_fault(report, 0, "cannot read " ENTRY " from the archive: %s", zip_error_strerror(error));
}

/* Asking for a byte more than the stated size has libzip verify the checksum, and shows a size that lies. */
static osf_status read_entry(osf_report *report, zip_file_t *file, size_t size, osf_span *bytes)
{
    char *data = osf_arena_array(report->arena, size + 1, 1);

    if (!data)
        return OSF_ENOMEM;

    zip_int64_t count = zip_fread(file, data, size + 1);
    if (count < 0 || ((size_t)count == size && zip_fread(file, data + size, 1) < 0))
        return refuse(report, zip_file_get_error(file));
    if ((size_t)count != size)
        return osf_report_fault(report, 0, ENTRY " does not have the size that the archive states");
    *bytes = (osf_span){data, size};
    return OSF_OK;
}

static osf_status find_entry(osf_report *report, zip_t *archive, osf_span *bytes)
{
    zip_stat_t entry;

    if (zip_stat(archive, ENTRY, 0, &entry) != 0)
        return refuse(report, zip_get_error(archive));
    if (entry.size > OSF_SOURCE_MAX)
        return osf_report_fault(report, 0, ENTRY " in the archive is larger than %d MiB", (int)(OSF_SOURCE_MAX >> 20));

    zip_file_t *file = zip_fopen_index(archive, entry.index, 0);
    if (!file)
        return refuse(report, zip_get_error(archive));

    osf_status status = read_entry(report, file, (size_t)entry.size, bytes);
    zip_fclose(file);
    return status;
}

static osf_status extract(osf_report *report, osf_span *bytes)
{
    zip_error_t error;

    zip_error_init(&error);

    zip_source_t *source = zip_source_buffer_create(bytes->data, bytes->size, 0, &error);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    osf_status status = archive ? find_entry(report, archive, bytes) : refuse(report, &error);
    if (archive)
        zip_discard(archive);
    else
        zip_source_free(source);
    zip_error_fini(&error);
    return status;
}
#else
static osf_status extract(osf_report *report, osf_span *bytes)
{
    return osf_report_fault(report, 0, "this is an archive, and osflow was built without libzip");
}
#endif

osf_status jp3_unpack(osf_report *report, osf_span *bytes)
{
    return bytes->size >= 2 && memcmp(bytes->data, "PK", 2) == 0 ? extract(report, bytes) : OSF_OK;
}
