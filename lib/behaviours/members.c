#include "lib/behaviours/members.h"

#include "lib/basics/text.h"
#include "lib/basics/timestamp.h"
#include "lib/expressions/convert.h"

static osf_status convert_text(osf_arena *arena, osf_type type, osf_value *value)
{
    const char *text = osf_text_trimmed(arena, value->as.text.data);
    bool fits = false;

    if (!text)
        return OSF_ENOMEM;
    if (memchr(value->as.text.data, '\0', value->as.text.size))
        return OSF_EARGUMENT;
    value->type = type;
    if (type == OSF_BOOL) {
        value->as.boolean = osf_text_is_word(text, "true");
        fits = value->as.boolean || osf_text_is_word(text, "false");
    } else if (type == OSF_INT) {
        fits = osf_text_to_int(text, &value->as.integer);
    } else if (type == OSF_DOUBLE) {
        fits = osf_parse_double((osf_span){text, strlen(text)}, &value->as.real);
    } else if (type == OSF_TIME) {
        fits = osf_timestamp_read(text, &value->as.time);
    } else if (type == OSF_LIST && !*text) {
        return (value->as.list = osf_list_new(arena)) ? OSF_OK : OSF_ENOMEM;
    } else if (type == OSF_MAP && !*text) {
        return (value->as.map = osf_map_new(arena)) ? OSF_OK : OSF_ENOMEM;
    }
    return fits ? OSF_OK : OSF_EARGUMENT;
}

static osf_status convert_items(osf_arena *arena, osf_type item_type, osf_value *value)
{
    OSF_TRY(osf_value_copy(arena, *value, value));
    for (uint32_t i = 0; value->type == OSF_LIST && i < value->as.list->count; i++)
        OSF_TRY(osf_member_convert(arena, item_type, OSF_NULL, &value->as.list->items[i]));
    for (uint32_t i = 0; value->type == OSF_MAP && i < value->as.map->count; i++)
        OSF_TRY(osf_member_convert(arena, item_type, OSF_NULL, &value->as.map->entries[i].value));
    return OSF_OK;
}

osf_status osf_member_convert(osf_arena *arena, osf_type type, osf_type item_type, osf_value *value)
{
    if (type == OSF_NULL || value->type == OSF_NULL)
        return OSF_OK;
    if (value->type == type)
        return item_type != OSF_NULL ? convert_items(arena, item_type, value) : OSF_OK;
    if (value->type == OSF_TEXT)
        return convert_text(arena, type, value);
    if (type == OSF_TEXT && (osf_is_number(*value) || value->type == OSF_BOOL))
        return osf_value_to_text(arena, *value, value);
    if (type != OSF_DOUBLE || value->type != OSF_INT)
        return OSF_EARGUMENT;
    *value = osf_double(osf_number_real(*value));
    return OSF_OK;
}

static const osf_member *find_in(const osf_member *members, const char *name)
{
    for (; members && members->name; members++)
        if (osf_text_equal(members->name, name))
            return members;
    return NULL;
}

static const char *describe_unknown(osf_arena *arena, const osf_class *type, const char *name)
{
    const osf_member *tables[] = {type->members, type->setters};
    osf_array names = {0};

    for (size_t i = 0; i < OSF_COUNT(tables); i++)
        for (const osf_member *member = tables[i]; member && member->name; member++)
            if (osf_array_add(&names, arena, member->name) != OSF_OK)
                return NULL;
    if (names.count == 0)
        return osf_arena_format(arena, "has no field \"%s\", nor any other", name);

    const char *advice = osf_array_add(&names, arena, NULL) == OSF_OK
                             ? osf_text_advice(arena, name, (const char *const *)names.items)
                             : NULL;
    return advice ? osf_arena_format(arena, "has no field \"%s\"%s", name, advice) : NULL;
}

osf_status osf_member_fit(osf_arena *arena, const osf_class *type, const char *name, bool prefers_setter,
                          osf_value *value, const osf_member **member, const char **problem)
{
    *problem = NULL;
    if (!(*member = find_in(prefers_setter ? type->setters : type->members, name)) &&
        !(*member = find_in(prefers_setter ? type->members : type->setters, name)))
        return (*problem = describe_unknown(arena, type, name)) ? OSF_OK : OSF_ENOMEM;

    osf_type items = (*member)->item_type;
    osf_status status = value ? osf_member_convert(arena, (*member)->type, items, value) : OSF_OK;
    if (status != OSF_EARGUMENT)
        return status;
    /* The value stays out of the message: it may be a password from the configuration. */
    *problem =
        osf_arena_format(arena, "needs a value of type %s%s%s for its field \"%s\"", osf_type_name((*member)->type),
                         items != OSF_NULL ? " of " : "", items != OSF_NULL ? osf_type_name(items) : "", name);
    return *problem ? OSF_OK : OSF_ENOMEM;
}

osf_status osf_member_store(osf_context *context, const osf_member *member, void *self, osf_value value)
{
    char *place = (char *)self + member->offset;

    if (member->set)
        return member->set(context, self, value);
    if (member->type == OSF_NULL)
        memcpy(place, &value, sizeof value);
    else if (value.type == OSF_BOOL)
        memcpy(place, &value.as.boolean, sizeof(bool));
    else if (value.type == OSF_INT || value.type == OSF_DOUBLE || value.type == OSF_TIME)
        memcpy(place, &value.as, sizeof(int64_t));
    else if (value.type == OSF_BYTES)
        memcpy(place, &value.as.bytes, sizeof(osf_span));
    else if (value.type != OSF_NULL)
        memcpy(place, &value.as, sizeof(void *));
    return OSF_OK;
}
