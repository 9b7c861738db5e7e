/* The verbs that work on whole stores. */
#include "tools/program.h"
#include "tools/terminal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define PASSWORD_VARIABLE "OSFLOW_IMPORT_PASSWORD"
#define COUNTS "definitions, instances, history_rows, values, directory_rows, receipts, existing"
#define PARAMETERS(...) ((const osf_parameter *const[]){__VA_ARGS__, NULL})
#define TEXT_OPTION(option, about) (&(const osf_parameter){.name = (option), .summary = (about)})

enum { SECONDS_PER_REPORT = 2 };

typedef struct job {
    osp_invocation *invocation;
    osf_transfer_options options;
    osf_transfer_counts counts;
    time_t reported;
} job;

static const char *text_of(const job *self, const char *name)
{
    return osf_value_text(osf_map_get(self->invocation->members, name));
}

static bool is_set(const job *self, const char *name)
{
    osf_value value = osf_map_get(self->invocation->members, name);

    return value.type == OSF_BOOL && value.as.boolean;
}

static bool show_progress(const osf_transfer_counts *counts, void *data)
{
    job *self = data;

    if (time(NULL) - self->reported >= SECONDS_PER_REPORT) {
        self->reported = time(NULL);
        osp_print_line(stderr, "... %" PRId64 " instances, %" PRId64 " history rows", counts->instances,
                       counts->history_rows);
    }
    return true;
}

static void show_note(osf_id instance, const char *message, void *data)
{
    if (instance)
        osp_print_line(stderr, "instance %" PRId64 ": %s", instance, message);
    else
        osp_print_line(stderr, "%s", message);
}

static osf_status begin(job *self, osp_invocation *invocation, osf_error **err)
{
    *self = (job){invocation, {.progress = show_progress, .note = show_note, .data = self}, .reported = time(NULL)};
    if (is_set(self, "keep") && is_set(self, "overwrite"))
        return osf_fail(err, OSF_EARGUMENT, "give either --keep or --overwrite");
    self->options.on_collision = is_set(self, "keep")        ? OSF_COLLISION_KEEP
                                 : is_set(self, "overwrite") ? OSF_COLLISION_OVERWRITE
                                                             : OSF_COLLISION_REFUSE;
    return osp_configure(invocation, err);
}

/* Say what was `done`, such as "Copied". */
static osf_status finish(const job *self, const char *done, FILE *out)
{
    const osf_transfer_counts *counts = &self->counts;
    const struct {
        const char *key, *words;
        int64_t count;
    } rows[] = {{"instances", "instances", counts->instances},
                {"history_rows", "history rows", counts->history_rows},
                {"values", "large values", counts->values},
                {"definitions", "versions of definitions", counts->definitions},
                {"directory_rows", "users, groups, memberships and deployments", counts->directory_rows},
                {"receipts", "receipts", counts->receipts},
                {"existing", "instances that were there already", counts->existing}};
    osf_buffer line = {.arena = self->invocation->arena};
    osf_map *reply = osf_map_new(line.arena);

    OSF_TRY(osf_map_set(reply, "ok", osf_bool(true)));
    for (size_t i = 0; i < OSF_COUNT(rows); i++) {
        OSF_TRY(osf_map_set(reply, rows[i].key, osf_int(rows[i].count)));
        if (i == 0 || rows[i].count > 0)
            osf_buffer_format(&line, "%s%s: %" PRId64, i ? ", " : "", rows[i].words, rows[i].count);
    }
    if (self->invocation->json && out == stdout)
        return osp_print_json(line.arena, reply);
    if (!osf_buffer_finish(&line))
        return OSF_ENOMEM;
    osp_print_line(out, "%s %s", done, line.data);
    return OSF_OK;
}

static void warn_if_volatile(const osf_configuration *target)
{
    if (!osf_configuration_is_durable(target))
        osp_print_line(stderr, "osflow: the target store is in memory, so this is only a trial and nothing is kept");
}

static osf_status fail_on_file(const char *path, osf_error **err)
{
    return osf_fail_at(err, errno == ENOENT ? OSF_ENOTFOUND : OSF_ESTORE, path, 0, "%s", strerror(errno));
}

static osf_status copy(osp_invocation *invocation, osf_error **err)
{
    osf_configuration *target;
    job self;

    OSF_TRY(begin(&self, invocation, err));
    OSF_TRY(osf_configuration_load(text_of(&self, "to"), &target, err));
    warn_if_volatile(target);
    osf_status status = osf_store_copy(invocation->configuration, target, &self.options, &self.counts, err);
    osf_configuration_free(target);
    return status == OSF_OK ? finish(&self, "Copied", stdout) : status;
}

/* Takes over `descriptor`. */
static osf_status export_to(job *self, int descriptor, const char *path, osf_error **err)
{
    FILE *out = fdopen(descriptor, "w");

    if (!out) {
        close(descriptor);
        return OSF_ENOMEM;
    }

    osf_status status = osf_store_export(self->invocation->configuration, out, &self->options, &self->counts, err);
    if (status == OSF_OK && fsync(descriptor) != 0)
        status = fail_on_file(path, err);
    if (fclose(out) != 0 && status == OSF_OK)
        status = fail_on_file(path, err);
    return status;
}

/* The file gets its name only once it is complete. */
static osf_status export_file(job *self, const char *path, osf_error **err)
{
    char *partial = osf_arena_format(self->invocation->arena, "%s.XXXXXX", path);

    if (!partial)
        return OSF_ENOMEM;
    if (!is_set(self, "overwrite") && access(path, F_OK) == 0)
        return osf_fail_at(err, OSF_ESTATE, path, 0, "the file exists; --overwrite replaces it");

    int descriptor = mkstemp(partial);
    if (descriptor < 0)
        return fail_on_file(path, err);
    osf_status status = export_to(self, descriptor, path, err);
    if (status == OSF_OK && rename(partial, path) != 0)
        status = fail_on_file(path, err);
    if (status != OSF_OK)
        unlink(partial);
    return status;
}

static osf_status export(osp_invocation *invocation, osf_error **err)
{
    job self;

    OSF_TRY(begin(&self, invocation, err));

    const char *path = text_of(&self, "file");
    bool is_piped = strcmp(path, "-") == 0;
    OSF_TRY(is_piped ? osf_store_export(invocation->configuration, stdout, &self.options, &self.counts, err)
                     : export_file(&self, path, err));
    return finish(&self, "Exported", is_piped ? stderr : stdout);
}

static osf_status restore(osp_invocation *invocation, osf_error **err)
{
    job self;

    OSF_TRY(begin(&self, invocation, err));

    const char *path = text_of(&self, "file");
    FILE *in = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!in)
        return fail_on_file(path, err);
    warn_if_volatile(invocation->configuration);
    osf_status status = osf_store_restore(invocation->configuration, in, path, &self.options, &self.counts, err);
    if (in != stdin)
        fclose(in);
    return status == OSF_OK ? finish(&self, "Restored", stdout) : status;
}

static osf_status import(osp_invocation *invocation, osf_error **err)
{
    static const char *const keys[] = {"host", "port", "socket", "user", "database", "tls", "tls-ca", "password"};
    const char *connection[2 * OSF_COUNT(keys) + 1] = {NULL};
    size_t count = 0;
    job self;

    OSF_TRY(begin(&self, invocation, err));
    for (size_t i = 0; i < OSF_COUNT(keys); i++) {
        const char *value = strcmp(keys[i], "password") == 0 ? getenv(PASSWORD_VARIABLE) : text_of(&self, keys[i]);
        if (value) {
            connection[count++] = keys[i];
            connection[count++] = value;
        }
    }
    warn_if_volatile(invocation->configuration);

    osf_import_source source = {connection, text_of(&self, "old-config"), text_of(&self, "old-propertyset"),
                                text_of(&self, "time-zone"), text_of(&self, "encoding")};
    OSF_TRY(osf_store_import(invocation->configuration, &source, &self.options, &self.counts, err));
    return finish(&self, "Imported", stdout);
}

static osf_status purge(osp_invocation *invocation, osf_error **err)
{
    osf_value before;
    job self;

    OSF_TRY(begin(&self, invocation, err));

    /* The parameter's type has let only the characters of a time through. */
    const char *json = osf_arena_format(invocation->arena, "{\"$time\":\"%s\"}", text_of(&self, "before"));
    OSF_TRY(json ? osf_value_from_json(invocation->arena, json, strlen(json), &before, err) : OSF_ENOMEM);
    bool dry_run = is_set(&self, "dry-run");
    OSF_TRY(osf_store_purge(invocation->configuration, before.as.time, dry_run, &self.options, &self.counts, err));
    return finish(&self, dry_run ? "Would purge" : "Purged", stdout);
}

static osf_status verify(osp_invocation *invocation, osf_error **err)
{
    job self;

    OSF_TRY(begin(&self, invocation, err));
    OSF_TRY(osf_store_verify(invocation->configuration, &self.options, &self.counts, err));
    return finish(&self, "No faults in", stdout);
}

static const osf_parameter keep = {
    .name = "keep", .summary = "leave an instance that the target has already", .type = OSF_PARAMETER_BOOLEAN};
static const osf_parameter overwrite = {
    .name = "overwrite", .summary = "replace what is there already", .type = OSF_PARAMETER_BOOLEAN};
static const osf_parameter file = {
    .name = "file", .summary = "the export, or - for the standard stream", .required = true, .positional = true};
static const osf_parameter to = {
    .name = "to", .summary = "the osworkflow.xml of the target store", .required = true, .positional = true};
static const osf_parameter before = {
    .name = "before", .summary = "they ended before this", .type = OSF_PARAMETER_TIME, .required = true};
static const osf_parameter dry_run = {.name = "dry-run", .summary = "only count them", .type = OSF_PARAMETER_BOOLEAN};
static const osf_parameter database = {.name = "database", .summary = "the old database's name", .required = true};
static const osf_parameter user = {
    .name = "user", .summary = "who may read it; the password is in $" PASSWORD_VARIABLE, .required = true};

const osp_command osp_import_command = {
    {.name = "import",
     .summary = "take over the instances in an OSWorkflow MySQL database",
     .parameters = PARAMETERS(
         &database, &user, TEXT_OPTION("host", "its server, if not this machine"),
         TEXT_OPTION("port", "the server's port, if not 3306"), TEXT_OPTION("socket", "in place of host and port"),
         TEXT_OPTION("tls", "off, preferred, required or verify"), TEXT_OPTION("tls-ca", "the certificates to trust"),
         TEXT_OPTION("old-config", "the old osworkflow.xml, if it renames tables or columns"),
         TEXT_OPTION("old-propertyset", "the old propertyset.xml, likewise"),
         TEXT_OPTION("time-zone", "of the old dates, such as +08:00, if not the server's"),
         TEXT_OPTION("encoding", "of the old text, such as GBK, if not what its columns declare"), &keep, &overwrite),
     .result = COUNTS},
    import,
};

const osp_command osp_copy_command = {
    {.name = "copy",
     .summary = "copy everything into another store",
     .parameters = PARAMETERS(&to, &keep, &overwrite),
     .result = COUNTS},
    copy,
};

const osp_command osp_export_command = {
    {.name = "export",
     .summary = "write everything in the store as JSON Lines",
     .parameters = PARAMETERS(&file, &overwrite),
     .result = COUNTS},
    export,
};

const osp_command osp_restore_command = {
    {.name = "restore",
     .summary = "read an export into the store",
     .parameters = PARAMETERS(&file, &keep, &overwrite),
     .result = COUNTS},
    restore,
};

const osp_command osp_purge_command = {
    {.name = "purge",
     .summary = "remove the instances that ended before a date",
     .parameters = PARAMETERS(&before, &dry_run),
     .result = COUNTS},
    purge,
};

const osp_command osp_verify_command = {
    {.name = "verify",
     .summary = "check that the store is sound",
     .parameters = (const osf_parameter *const[]){NULL},
     .result = COUNTS},
    verify,
};
