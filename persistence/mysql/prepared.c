#include "persistence/mysql/prepared.h"

enum { SHAPE_SIZE_MAX = 4096 };

/* Groups of commits come in many shapes, which are forgotten again before they would repay their preparing. */
enum { USES_BEFORE_PREPARING = 32 };

void osf_mysql_note_literal(osf_mysql_prepared *self, const osf_buffer *sql, size_t start, const osf_value *value)
{
    bool fits = self->literal_count < OSF_MYSQL_LITERALS_MAX && !sql->failed &&
                (value->type == OSF_NULL || value->type == OSF_INT || sql->data[start] == '\'');

    if (fits)
        self->literals[self->literal_count++] =
            (osf_mysql_literal){start, sql->size - start, value->type, osf_value_int(*value, 0)};
    else
        self->literal_count = OSF_MYSQL_LITERALS_MAX + 1;
}

/* Returns its size, or 0 if it is too long. */
static size_t write_shape(const osf_mysql_prepared *self, osf_span block, char shape[SHAPE_SIZE_MAX])
{
    size_t size = 0;
    size_t from = 0;

    for (size_t i = 0;; i++) {
        size_t piece = (i < self->literal_count ? self->literals[i].start : block.size) - from;
        if (piece >= SHAPE_SIZE_MAX - size)
            return 0;
        memcpy(shape + size, block.data + from, piece);
        size += piece;
        if (i == self->literal_count)
            return size;
        shape[size++] = '?';
        from += piece + self->literals[i].size;
    }
}

static void forget(osf_mysql_shape *shape)
{
    if (shape->statement)
        mysql_stmt_close(shape->statement);
    osf_heap_free(shape->text);
    *shape = (osf_mysql_shape){0};
}

/* A new one takes the place of the one that was used longest ago. NULL when out of memory. */
static osf_mysql_shape *find_or_add(osf_mysql_prepared *self, const char *text, size_t size)
{
    osf_mysql_shape *oldest = self->shapes;

    for (osf_mysql_shape *shape = self->shapes; shape < self->shapes + OSF_MYSQL_SHAPES_MAX; shape++) {
        if (shape->size == size && memcmp(shape->text, text, size) == 0)
            return shape;
        if (shape->last_used < oldest->last_used)
            oldest = shape;
    }
    forget(oldest);
    if (!(oldest->text = osf_heap_resize(NULL, size)))
        return NULL;
    memcpy(oldest->text, text, size);
    oldest->size = size;
    return oldest;
}

/* The server may refuse, having too many; the block then goes on as text. */
static MYSQL_STMT *try_to_prepare(MYSQL *mysql, const osf_mysql_shape *shape)
{
    MYSQL_STMT *statement = mysql_stmt_init(mysql);

    if (!statement || mysql_stmt_prepare(statement, shape->text, shape->size) == 0)
        return statement;
    mysql_stmt_close(statement);
    return NULL;
}

static bool bind_literals(osf_mysql_prepared *self, MYSQL_STMT *statement, osf_span block)
{
    MYSQL_BIND parameters[OSF_MYSQL_LITERALS_MAX];

    for (size_t i = 0; i < self->literal_count; i++) {
        osf_mysql_literal *literal = &self->literals[i];
        if (literal->type == OSF_NULL)
            parameters[i] = (MYSQL_BIND){.buffer_type = MYSQL_TYPE_NULL};
        else if (literal->type == OSF_INT)
            parameters[i] = (MYSQL_BIND){.buffer_type = MYSQL_TYPE_LONGLONG, .buffer = &literal->integer};
        else
            parameters[i] = (MYSQL_BIND){.buffer_type = MYSQL_TYPE_BLOB,
                                         .buffer = (char *)block.data + literal->start + 1,
                                         .buffer_length = literal->size - 2};
    }
    return mysql_stmt_param_count(statement) == self->literal_count && !mysql_stmt_bind_param(statement, parameters);
}

MYSQL_STMT *osf_mysql_prepare(osf_mysql_prepared *self, MYSQL *mysql, osf_span block)
{
    char text[SHAPE_SIZE_MAX];
    size_t size = self->literal_count <= OSF_MYSQL_LITERALS_MAX ? write_shape(self, block, text) : 0;
    osf_mysql_shape *shape = size > 0 ? find_or_add(self, text, size) : NULL;

    if (!shape)
        return NULL;
    shape->last_used = ++self->clock;
    if (++shape->uses == USES_BEFORE_PREPARING)
        shape->statement = try_to_prepare(mysql, shape);
    return shape->statement && bind_literals(self, shape->statement, block) ? shape->statement : NULL;
}

void osf_mysql_forget_shapes(osf_mysql_prepared *self)
{
    for (size_t i = 0; i < OSF_MYSQL_SHAPES_MAX; i++)
        forget(&self->shapes[i]);
}
