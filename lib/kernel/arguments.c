#include "lib/basics/text.h"
#include "lib/expressions/convert.h"
#include "lib/kernel/context.h"

static bool is_padded(osf_span text)
{
    return text.size > 0 && ((unsigned char)text.data[0] <= ' ' || (unsigned char)text.data[text.size - 1] <= ' ');
}

const char *osf_context_argument(osf_context *context, const osf_map *args, const char *name)
{
    const osf_value *found = osf_map_find(args, name);

    if (!found || found->type == OSF_NULL)
        return NULL;

    osf_value value = *found;
    if (value.type != OSF_TEXT && osf_context_note(context, osf_value_to_text(context->arena, value, &value)) != OSF_OK)
        return NULL;
    if (memchr(value.as.text.data, '\0', value.as.text.size)) {
        osf_context_fail(context, OSF_EARGUMENT, "the argument \"%s\" holds a NUL character", name);
        return NULL;
    }

    const char *text =
        is_padded(value.as.text) ? osf_text_trimmed(context->arena, value.as.text.data) : value.as.text.data;
    if (!text)
        osf_context_note(context, OSF_ENOMEM);
    return text;
}
