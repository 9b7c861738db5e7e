/* Text on a terminal. Whatever users wrote goes through here, so that it cannot move the cursor or fake a line. */
#ifndef OSF_TOOLS_TERMINAL_H
#define OSF_TOOLS_TERMINAL_H

#include <osflow/sys/support.h>
#include <stdio.h>

/* Call it once, before anything else here. */
void osp_terminal_init(void);

/* Print one line, with all that is not printable escaped. */
void osp_print_line(FILE *out, const char *format, ...) OSF_PRINTF(2, 3);

/* Start with {.arena = arena, .columns = n}, and add the cells row by row. */
typedef struct osp_table {
    osf_arena *arena;
    size_t columns;
    const char *indent; /* or NULL */
    osf_list *cells;
    bool failed;
} osp_table;

/* NULL stands for text for which there was no memory. */
void osp_table_add(osp_table *table, const char *text);

/* Print to the standard output, escaped, with the columns aligned by the width that they show. */
osf_status osp_table_print(const osp_table *table);

#endif
