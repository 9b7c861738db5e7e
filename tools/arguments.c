/* From a command line to the members of a request. Types and ranges are left to osf_operation_check(). */
#include "tools/program.h"

enum { LONGEST_NUMBER = 64 };

static const char *const global_options[] = {"config", "json", "help", "version", NULL};

/* `text` as a number or a boolean if writing that back gives the same text, so that 007 and 1.10 stay as they are. */
static osf_value guess_value(osf_arena *arena, const char *text)
{
    size_t size = strlen(text);
    const char *point = strchr(text, '.');
    const char *back = NULL;
    osf_value value;

    if (size > LONGEST_NUMBER || osf_value_from_json(arena, text, size, &value, NULL) != OSF_OK)
        return osf_text(text);
    if (value.type == OSF_INT || value.type == OSF_BOOL)
        back = osf_value_to_json(arena, value);
    else if (value.type == OSF_DOUBLE && point && (text[size - 1] != '0' || strcmp(point, ".0") == 0))
        back = osf_arena_format(arena, "%.*f", (int)strlen(point + 1), value.as.real);
    return back && strcmp(back, text) == 0 ? value : osf_text(text);
}

static osf_status read_json(osf_arena *arena, const char *name, const char *text, osf_value *value, osf_error **err)
{
    osf_error *cause;
    osf_status status = osf_value_from_json(arena, text, strlen(text), value, &cause);

    if (status != OSF_OK)
        osf_fail(err, status, "%s: %s", name, osf_error_message(cause));
    osf_error_free(cause);
    return status;
}

static osf_status set_once(osf_map *map, const char *name, osf_value value, osf_error **err)
{
    if (osf_map_has(map, name))
        return osf_fail(err, OSF_EARGUMENT, "\"%s\" is given twice", name);
    return osf_map_set(map, name, value);
}

/* The list or map that several words fill together; `empty` becomes it if there is none yet. */
static osf_status gather(osp_invocation *invocation, const char *name, osf_value empty, osf_value *container)
{
    if (!osf_map_has(invocation->members, name))
        OSF_TRY(osf_map_set(invocation->members, name, empty));
    *container = osf_map_get(invocation->members, name);
    return OSF_OK;
}

static osf_status add_entry(osp_invocation *invocation, const char *member, const char *name, osf_value value,
                            osf_error **err)
{
    osf_value object;

    OSF_TRY(gather(invocation, member, osf_map_value(osf_map_new(invocation->arena)), &object));
    return set_once(object.as.map, name, value, err);
}

/* NAME=VALUE, NAME:text=VALUE or NAME:json=VALUE. */
static osf_status read_input(osp_invocation *invocation, const char *word, osf_error **err)
{
    const char *text = strchr(word, '=') + 1;
    char *name = osf_arena_copy(invocation->arena, word, (size_t)(text - 1 - word));
    char *form = name ? strrchr(name, ':') : NULL;
    osf_value value = osf_text(text);

    if (!name)
        return OSF_ENOMEM;
    if (form)
        *form++ = '\0';
    if (!*name || (form && strcmp(form, "json") != 0 && strcmp(form, "text") != 0))
        return osf_fail(err, OSF_EARGUMENT, "\"%s\" is not NAME=VALUE, NAME:text=VALUE or NAME:json=VALUE", word);
    if (!form)
        value = guess_value(invocation->arena, text);
    else if (strcmp(form, "json") == 0)
        OSF_TRY(read_json(invocation->arena, name, text, &value, err));
    return add_entry(invocation, "inputs", name, value, err);
}

static osf_status read_object(osp_invocation *invocation, const char *name, const char *text, osf_error **err)
{
    osf_value object;

    OSF_TRY(read_json(invocation->arena, name, text, &object, err));
    if (object.type != OSF_MAP)
        return osf_fail(err, OSF_EARGUMENT, "\"%s\" must be a JSON object", name);
    for (size_t i = 0; i < osf_map_count(object.as.map); i++)
        OSF_TRY(add_entry(invocation, name, osf_map_key_at(object.as.map, i), osf_map_value_at(object.as.map, i), err));
    return OSF_OK;
}

/* An option separates its items with commas; a positional word, such as a path, is one item. */
static osf_status read_items(osp_invocation *invocation, const osf_parameter *parameter, const char *text)
{
    osf_value list;

    OSF_TRY(gather(invocation, parameter->name, osf_list_value(osf_list_new(invocation->arena)), &list));
    if (parameter->positional)
        return osf_list_add(list.as.list, osf_text(text));
    while (*(text += strspn(text, ", "))) {
        size_t size = strcspn(text, ",");
        while (text[size - 1] == ' ')
            size--;
        const char *item = osf_arena_copy(invocation->arena, text, size);
        OSF_TRY(item ? osf_list_add(list.as.list, osf_text(item)) : OSF_ENOMEM);
        text += size;
    }
    return OSF_OK;
}

static osf_status read_member(osp_invocation *invocation, const osf_parameter *parameter, const char *text,
                              osf_error **err)
{
    osf_value guess = guess_value(invocation->arena, text);
    bool fits = false;

    switch (parameter->type) {
    case OSF_PARAMETER_TEXTS:
        return read_items(invocation, parameter, text);
    case OSF_PARAMETER_OBJECT:
        return read_object(invocation, parameter->name, text, err);
    case OSF_PARAMETER_INTEGER:
    case OSF_PARAMETER_ID_OR_NAME:
        fits = guess.type == OSF_INT;
        break;
    case OSF_PARAMETER_BOOLEAN:
        fits = guess.type == OSF_BOOL;
        break;
    case OSF_PARAMETER_TEXT:
    case OSF_PARAMETER_TIME:
    case OSF_PARAMETER_BYTES:
        break;
    }
    return set_once(invocation->members, parameter->name, fits ? guess : osf_text(text), err);
}

static bool takes(const osp_invocation *invocation, const char *name)
{
    return invocation->verb && osf_operation_parameter(invocation->verb, name);
}

/* The two things that people most often try to give in some other way. */
static const char *reminder(const osp_invocation *invocation)
{
    if (!takes(invocation, "as"))
        return "";
    return takes(invocation, "inputs") ? " (an input is NAME=VALUE, and the caller is --as USER)"
                                       : " (the caller is --as USER)";
}

static osf_status read_positional(osp_invocation *invocation, const char *word, osf_error **err)
{
    if (!invocation->verb)
        return osp_verb_find(invocation->arena, word, &invocation->verb, err);
    for (const osf_parameter *const *at = invocation->verb->parameters; *at; at++)
        if ((*at)->positional && ((*at)->type == OSF_PARAMETER_TEXTS || !osf_map_has(invocation->members, (*at)->name)))
            return read_member(invocation, *at, word, err);
    return osf_fail(err, OSF_EARGUMENT, "\"%s\" is one argument too many%s", word, reminder(invocation));
}

static osf_status refuse_option(const osp_invocation *invocation, const char *word, const char *name, osf_error **err)
{
    const char *names[64] = {NULL};
    size_t count = 0;

    for (; global_options[count]; count++)
        names[count] = global_options[count];
    for (size_t i = 0; invocation->verb && invocation->verb->parameters[i] && count < OSF_COUNT(names) - 1; i++)
        names[count++] = invocation->verb->parameters[i]->name;

    const char *closest = osf_text_closest(name, names);
    if (closest)
        return osf_fail(err, OSF_EARGUMENT, "there is no option \"%s\"; did you mean --%s?%s", word, closest,
                        reminder(invocation));
    if (!invocation->verb)
        return osf_fail(err, OSF_EARGUMENT, "there is no option \"%s\" before the verb", word);
    return osf_fail(err, OSF_EARGUMENT, "%s has no option \"%s\"%s", osp_verb_name(invocation->verb), word,
                    reminder(invocation));
}

static bool *find_switch(osp_invocation *invocation, const char *word)
{
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0)
        return &invocation->help;
    if (strcmp(word, "--version") == 0)
        return &invocation->version;
    return strcmp(word, "--json") == 0 ? &invocation->json : NULL;
}

/* Read --NAME, --NAME=VALUE or --NAME VALUE, leaving *at on the last word that it took. */
static osf_status read_option(osp_invocation *invocation, char *const **at, osf_error **err)
{
    const char *word = **at;
    const char *start = word + (word[1] == '-' ? 2 : 1);
    size_t size = strcspn(start, "=");
    const char *name = osf_arena_copy(invocation->arena, start, size);
    const char *text = start[size] ? start + size + 1 : NULL;
    const char *next = (*at)[1];

    if (!name)
        return OSF_ENOMEM;

    const osf_parameter *parameter = invocation->verb ? osf_operation_parameter(invocation->verb, name) : NULL;
    if (word[1] != '-' || (!parameter && strcmp(name, "config") != 0))
        return refuse_option(invocation, word, name, err);
    if (!text && parameter && parameter->type == OSF_PARAMETER_BOOLEAN)
        text = "true";
    if (!text && (!next || strncmp(next, "--", 2) == 0))
        return osf_fail(err, OSF_EARGUMENT, "--%s needs a value", name);
    if (!text)
        text = *++*at;
    if (parameter)
        return read_member(invocation, parameter, text, err);
    if (invocation->config_path)
        return osf_fail(err, OSF_EARGUMENT, "--config is given twice");
    invocation->config_path = text;
    return OSF_OK;
}

/* A lone dash and a negative number are not options. */
static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] && (word[1] < '0' || word[1] > '9');
}

/* A verb's own parameter, such as --version N, comes before the program's switch of that name. */
static bool is_own_option(const osp_invocation *invocation, const char *word)
{
    return invocation->verb && strncmp(word, "--", 2) == 0 && osf_operation_parameter(invocation->verb, word + 2);
}

static osf_status read_word(osp_invocation *invocation, char *const **at, osf_error **err)
{
    const char *word = **at;

    if (is_option(word))
        return read_option(invocation, at, err);
    if (strchr(word, '=') && takes(invocation, "inputs"))
        return read_input(invocation, word, err);
    return read_positional(invocation, word, err);
}

osf_status osp_read_arguments(osp_invocation *invocation, char *const *words, osf_error **err)
{
    osf_status status = OSF_OK;

    /* Switches count also after a mistake, so that it is reported in the form that was asked for. */
    for (; *words && strcmp(*words, "--") != 0; words++) {
        bool *flag = is_own_option(invocation, *words) ? NULL : find_switch(invocation, *words);
        if (flag)
            *flag = true;
        else if (status == OSF_OK)
            status = read_word(invocation, &words, err);
    }
    while (status == OSF_OK && *words && words[1])
        status = read_positional(invocation, *++words, err);
    return status;
}
