#include "persistence/sqlite/gather.h"

#include <string.h>

static osf_gathering *gathering_of(const sqlite3_file *log)
{
    return (osf_gathering *)log->pMethods;
}

static int flush(osf_gathering *self)
{
    int size = self->size;

    self->size = 0;
    return size > 0 ? self->own_methods->xWrite(self->log, self->bytes, size, self->offset) : SQLITE_OK;
}

static int write_later(sqlite3_file *log, const void *bytes, int size, sqlite3_int64 offset)
{
    osf_gathering *self = gathering_of(log);
    int code = offset == self->offset + self->size && size <= OSF_GATHERED_MAX - self->size ? SQLITE_OK : flush(self);

    if (code != SQLITE_OK)
        return code;
    if (self->size == 0)
        self->offset = offset;
    memcpy(self->bytes + self->size, bytes, (size_t)size);
    self->size += size;
    return SQLITE_OK;
}

static int flush_and_read(sqlite3_file *log, void *bytes, int size, sqlite3_int64 offset)
{
    osf_gathering *self = gathering_of(log);
    int code = flush(self);

    return code == SQLITE_OK ? self->own_methods->xRead(log, bytes, size, offset) : code;
}

static int flush_and_sync(sqlite3_file *log, int flags)
{
    osf_gathering *self = gathering_of(log);
    int code = flush(self);

    osf_gathering_end(self); /* SQLite may pad the log after the sync, and count on that being written */
    return code == SQLITE_OK ? self->own_methods->xSync(log, flags) : code;
}

void osf_gathering_begin(osf_gathering *self, sqlite3 *db)
{
    sqlite3_file_control(db, "main", SQLITE_FCNTL_JOURNAL_POINTER, &self->log);
    self->own_methods = self->log->pMethods;
    self->size = 0;
    self->methods = *self->own_methods;
    self->methods.xWrite = write_later;
    self->methods.xRead = flush_and_read;
    self->methods.xSync = flush_and_sync;
    self->log->pMethods = &self->methods;
}

void osf_gathering_end(osf_gathering *self)
{
    self->log->pMethods = self->own_methods;
}
