/*
 * SQLite writes each page of a commit to its log with two system calls. While a gathering lasts, those that follow
 * each other become one, which is made before the log is synced or read.
 */
#ifndef OSF_SQLITE_GATHER_H
#define OSF_SQLITE_GATHER_H

#include <sqlite3.h>

enum { OSF_GATHERED_MAX = 64 * 1024 };

typedef struct osf_gathering {
    sqlite3_io_methods methods; /* first, so that the file leads back here */
    const sqlite3_io_methods *own_methods;
    sqlite3_file *log;
    sqlite3_int64 offset;
    int size;
    char bytes[OSF_GATHERED_MAX];
} osf_gathering;

/*
 * Only around a COMMIT with journal_mode=WAL and synchronous=FULL. That syncs the log, which ends the gathering, before
 * anybody else may read it. If it fails first, what is left unwritten belongs to no commit.
 */
void osf_gathering_begin(osf_gathering *self, sqlite3 *db);
void osf_gathering_end(osf_gathering *self);

#endif
