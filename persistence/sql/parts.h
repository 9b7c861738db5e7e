/* What may not fit into a server's packet is kept in rows with the columns part (0, 1, 2...), size (of all) and data.
 */
#ifndef OSF_SQL_PARTS_H
#define OSF_SQL_PARTS_H

#include "persistence/sql/sql.h"

enum { OSF_SQL_PART_SIZE = 1024 * 1024 };

/*
 * The JSON of an instance with a larger image may pass that of a packet. It goes into osf_value, with the negated
 * revision for a key, and osf_instance.live is null.
 */
enum { OSF_SQL_INLINE_IMAGE_MAX = 256 * 1024 };

static inline size_t osf_sql_part_count(osf_span whole)
{
    return whole.size ? (whole.size - 1) / OSF_SQL_PART_SIZE + 1 : 1;
}

/* The parameters for those three columns. */
#define OSF_SQL_PART(whole, index) osf_int((int64_t)(index)), osf_int((int64_t)(whole).size), osf_sql_part(whole, index)

osf_value osf_sql_part(osf_span whole, size_t index);

/* Put together `rows` of `table`, which start with those columns and are in order. No rows is a bare OSF_ENOTFOUND. */
osf_status osf_sql_join_parts(const osf_sql_rows *rows, const char *table, osf_id instance, osf_span *whole,
                              osf_error **err);

#endif
