/*
 * Parsing is a sixth of a lone commit on MariaDB. So a block that keeps coming with other values is prepared, with a
 * parameter for each of its literals.
 */
#ifndef OSF_MYSQL_PREPARED_H
#define OSF_MYSQL_PREPARED_H

#include "lib/basics/arena.h"

#include <mysql.h>

enum { OSF_MYSQL_LITERALS_MAX = 160, OSF_MYSQL_SHAPES_MAX = 16 };

/* A null, an integer, or text between quotes with no escape. */
typedef struct osf_mysql_literal {
    size_t start; /* in the block */
    size_t size;
    osf_type type;
    int64_t integer;
} osf_mysql_literal;

/* A block with a `?` for each literal. */
typedef struct osf_mysql_shape {
    char *text; /* NULL while the place is empty */
    size_t size;
    uint64_t uses;
    uint64_t last_used;
    MYSQL_STMT *statement; /* or NULL */
} osf_mysql_shape;

typedef struct osf_mysql_prepared {
    size_t literal_count; /* of the batch at hand; past the limit if it cannot be prepared */
    osf_mysql_literal literals[OSF_MYSQL_LITERALS_MAX];
    osf_mysql_shape shapes[OSF_MYSQL_SHAPES_MAX];
    uint64_t clock;
} osf_mysql_prepared;

/* `sql` has had `value` written to it from `start` on. */
void osf_mysql_note_literal(osf_mysql_prepared *self, const osf_buffer *sql, size_t start, const osf_value *value);

/* The statement for `block`, bound to its literals and ready to be executed; NULL if it is to go as text. */
MYSQL_STMT *osf_mysql_prepare(osf_mysql_prepared *self, MYSQL *mysql, osf_span block);

/* Close the statements. Once their connection is closed, this sends nothing. */
void osf_mysql_forget_shapes(osf_mysql_prepared *self);

#endif
