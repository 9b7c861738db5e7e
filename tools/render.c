/* Any reply, for people: its plain members as pairs, a list of objects as a table, and a map under a heading. */
#include "tools/program.h"
#include "tools/terminal.h"

#include <time.h>

typedef struct reply_view {
    osf_arena *arena;
    const char *const *details;
    bool started; /* whether something has been printed */
} reply_view;

/* `list` is NULL for a member of the reply itself. */
static bool is_detail(const reply_view *view, const char *list, const char *member)
{
    size_t lead = list ? strlen(list) : 0;

    for (const char *const *detail = view->details; detail && *detail; detail++)
        if (list
                ? strncmp(*detail, list, lead) == 0 && (*detail)[lead] == '.' && strcmp(*detail + lead + 1, member) == 0
                : strcmp(*detail, member) == 0)
            return true;
    return false;
}

static bool is_empty(osf_value value)
{
    return value.type == OSF_NULL || (value.type == OSF_LIST && osf_list_count(value.as.list) == 0) ||
           (value.type == OSF_MAP && osf_map_count(value.as.map) == 0);
}

/* A time in the form that replies use is shown in the user's zone; other text is shown as it is. */
static const char *local_time(osf_arena *arena, const char *text)
{
    struct tm parts = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S.", &parts);
    char local[64];

    if (!rest || strspn(rest, "0123456789") != 3 || strcmp(rest + 3, "Z") != 0 ||
        !localtime_r(&(time_t){timegm(&parts)}, &parts))
        return text;
    return osf_arena_copy(arena, local, strftime(local, sizeof local, "%Y-%m-%d %H:%M", &parts));
}

static const char *in_words(osf_arena *arena, osf_value value);

/* Within a cell, an object goes by its name. */
static const char *joined(osf_arena *arena, const osf_list *list)
{
    osf_buffer text = {.arena = arena};

    for (size_t i = 0; i < osf_list_count(list); i++) {
        osf_value item = osf_list_get(list, i);
        bool named = item.type == OSF_MAP && osf_map_has(item.as.map, "name");
        const char *words = in_words(arena, named ? osf_map_get(item.as.map, "name") : item);
        if (!words)
            return NULL;
        osf_buffer_format(&text, "%s%s", i > 0 ? ", " : "", words);
    }
    return osf_buffer_finish(&text);
}

/* NULL when out of memory. */
static const char *in_words(osf_arena *arena, osf_value value)
{
    if (is_empty(value))
        return "-";
    if (value.type == OSF_BOOL)
        return value.as.boolean ? "yes" : "no";
    if (value.type == OSF_TEXT && strlen(value.as.text.data) == value.as.text.size)
        return local_time(arena, value.as.text.data);
    return value.type == OSF_LIST ? joined(arena, value.as.list) : osf_value_to_json(arena, value);
}

/* "action-name" as "ACTION NAME", or with `capitals` 1 as "Action name". */
static const char *title(osf_arena *arena, const char *name, size_t capitals)
{
    char *text = osf_arena_copy(arena, name, strlen(name));

    for (size_t i = 0; text && text[i]; i++)
        if (text[i] == '-')
            text[i] = ' ';
        else if (i < capitals && text[i] >= 'a' && text[i] <= 'z')
            text[i] = (char)(text[i] - 'a' + 'A');
    return text;
}

static osf_value cell(const osf_list *rows, size_t index, const char *column)
{
    osf_value row = osf_list_get(rows, index);

    return row.type == OSF_MAP ? osf_map_get(row.as.map, column) : osf_null();
}

static bool shows_column(const reply_view *view, const char *name, const osf_list *rows, const char *column)
{
    for (size_t i = 0; i < osf_list_count(rows); i++)
        if (!is_empty(cell(rows, i, column)))
            return !is_detail(view, name, column);
    return false;
}

static osf_status add_rows(const reply_view *view, osp_table *table, const char *name, const osf_list *rows)
{
    const osf_map *first = osf_list_get(rows, 0).as.map;
    const char **columns = OSF_NEW_ARRAY(view->arena, const char *, osf_map_count(first) + 1);

    if (!columns)
        return OSF_ENOMEM;
    for (size_t i = 0; i < osf_map_count(first); i++)
        if (shows_column(view, name, rows, osf_map_key_at(first, i)))
            columns[table->columns++] = osf_map_key_at(first, i);
    for (size_t i = 0; i < table->columns; i++)
        osp_table_add(table, title(view->arena, columns[i], SIZE_MAX));
    for (size_t row = 0; row < osf_list_count(rows); row++)
        for (size_t i = 0; i < table->columns; i++)
            osp_table_add(table, in_words(view->arena, cell(rows, row, columns[i])));
    return OSF_OK;
}

static void start_part(reply_view *view)
{
    if (view->started)
        putchar('\n');
    view->started = true;
}

/* Values in a map are shown as JSON, which tells 5 from "5". */
static osf_status print_container(reply_view *view, const char *name, osf_value value, bool headed)
{
    osp_table table = {.arena = view->arena, .indent = headed ? "  " : NULL};
    const char *heading = title(view->arena, name, 1);

    if (!heading)
        return OSF_ENOMEM;
    if (value.type == OSF_MAP) {
        table.columns = 2;
        for (size_t i = 0; i < osf_map_count(value.as.map); i++) {
            osp_table_add(&table, osf_map_key_at(value.as.map, i));
            osp_table_add(&table, osf_value_to_json(view->arena, osf_map_value_at(value.as.map, i)));
        }
    } else if (osf_list_get(value.as.list, 0).type == OSF_MAP) {
        OSF_TRY(add_rows(view, &table, name, value.as.list));
    } else {
        table.columns = 1;
        for (size_t i = 0; i < osf_list_count(value.as.list); i++)
            osp_table_add(&table, in_words(view->arena, osf_list_get(value.as.list, i)));
    }
    start_part(view);
    if (headed)
        puts(heading);
    return osp_table_print(&table);
}

static osf_status print_pairs(reply_view *view, osp_table *pairs)
{
    osp_table full = *pairs;

    if (full.cells)
        start_part(view);
    pairs->cells = NULL;
    return osp_table_print(&full);
}

static bool is_container(osf_value value)
{
    return value.type == OSF_LIST || value.type == OSF_MAP;
}

osf_status osp_print_reply(osf_arena *arena, const osf_operation *verb, const osf_map *reply)
{
    reply_view view = {.arena = arena, .details = verb->details};
    osp_table pairs = {.arena = arena, .columns = 2};
    size_t containers = 0;
    const char *lacking = NULL;

    for (size_t i = 0; i < osf_map_count(reply); i++)
        containers += is_container(osf_map_value_at(reply, i));
    for (size_t i = 0; i < osf_map_count(reply); i++) {
        const char *name = osf_map_key_at(reply, i);
        osf_value value = osf_map_value_at(reply, i);
        if (strcmp(name, "ok") == 0 || is_detail(&view, NULL, name))
            continue;
        if (is_empty(value)) {
            lacking = lacking || !is_container(value) ? lacking : name;
        } else if (is_container(value)) {
            OSF_TRY(print_pairs(&view, &pairs));
            OSF_TRY(print_container(&view, name, value, containers > 1));
        } else {
            osp_table_add(&pairs, title(arena, name, 1));
            osp_table_add(&pairs, in_words(arena, value));
        }
    }
    OSF_TRY(print_pairs(&view, &pairs));
    if (!view.started && lacking)
        osp_print_line(stderr, "No %s.", lacking);
    return OSF_OK;
}

osf_status osp_print_json(osf_arena *arena, osf_map *reply)
{
    const char *json = osf_value_to_json(arena, osf_map_value(reply));

    if (!json)
        return OSF_ENOMEM;
    puts(json);
    return OSF_OK;
}
