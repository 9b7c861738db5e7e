/* Finding a transition by its name. */
#include "factory/jpdl4/flow.h"
#include "lib/basics/text.h"

const osf_transition *j4_own_transition(const osf_activity *activity, const char *name)
{
    OSF_EACH (const osf_transition, transition, activity->transitions)
        if (name ? transition->name && osf_text_equal(transition->name, name) : !transition->name)
            return transition;
    return NULL;
}

const osf_transition *j4_find_transition(const osf_activity *activity, const char *name)
{
    const osf_transition *transition = NULL;

    for (; activity && !transition; activity = activity->parent)
        transition = j4_own_transition(activity, name);
    return transition;
}

const osf_transition *j4_only_transition(const osf_activity *activity)
{
    return activity->transitions.count == 1 ? activity->transitions.items[0] : NULL;
}

osf_status j4_fail_without_transition(osf_context *context, osf_status status, const osf_activity *activity,
                                      const char *name)
{
    const char **names = OSF_NEW_ARRAY(context->arena, const char *, activity->transitions.count + 1);
    size_t count = 0;

    if (!names)
        return OSF_ENOMEM;
    OSF_EACH (const osf_transition, transition, activity->transitions)
        if (transition->name)
            names[count++] = transition->name;

    const char *choices = count ? osf_text_join(context->arena, names) : "none with a name";
    if (!choices)
        return OSF_ENOMEM;
    if (!name)
        return osf_context_fail_at(context, status, activity->line, "%s \"%s\" has no unnamed transition; it has %s",
                                   activity->behaviour->kind, activity->name, choices);
    return osf_context_fail_at(context, status, activity->line, "%s \"%s\" has no transition \"%s\"; it has %s",
                               activity->behaviour->kind, activity->name, name, choices);
}
