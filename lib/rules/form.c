/* Which form applies. */
#include "lib/rules/form.h"

const char *const osf_input_type_names[] = {"text",   "long-text", "integer", "number", "boolean", "date",
                                            "choice", "user",      "users",   "any",    NULL};

osf_status osf_form_derive(osf_arena *arena, const osf_form **form, const osf_input *input)
{
    osf_form *grown = *form ? (osf_form *)*form : OSF_NEW(arena, osf_form);
    osf_input *copy = OSF_NEW(arena, osf_input);

    if (!grown || !copy)
        return OSF_ENOMEM;
    *copy = *input;
    *form = grown;
    grown->is_derived = true;
    return osf_array_add(&grown->inputs, arena, copy);
}

static const osf_form *stated(const osf_rules *rules)
{
    return rules ? rules->form : NULL;
}

const osf_form *osf_form_of_step(const osf_activity *activity, const osf_transition *transition)
{
    const osf_form *own = transition ? stated(transition->rules) : NULL;

    return own || !activity ? own : stated(activity->rules);
}

/* NULL also for one that waits, which asks for its own inputs when it is left. */
static const osf_activity *start_activity(const osf_definition *definition, const osf_action *initial)
{
    const osf_transition *way = definition->initial.count > 0 ? definition->initial.items[0] : NULL;

    if (definition->language->start_of)
        return definition->language->start_of(definition, initial);
    return way && way->to && !way->to->behaviour->signal ? way->to : NULL;
}

const osf_action *osf_initial_action_of(const osf_descriptor *descriptor, const osf_signal *signal)
{
    if (!signal->name && signal->id == OSF_NO_ID)
        return descriptor->initial_actions.count == 1 ? descriptor->initial_actions.items[0] : NULL;
    for (size_t i = 0; i < descriptor->initial_actions.count; i++) {
        const osf_action *action = descriptor->initial_actions.items[i];
        if (signal->name ? action->name && osf_text_equal(action->name, signal->name) : action->id == signal->id)
            return action;
    }
    return NULL;
}

const osf_form *osf_form_of_start(const osf_definition *definition, const osf_action *initial)
{
    bool has_steps = definition->language->steps_are_tasks;
    const osf_activity *start = has_steps ? NULL : start_activity(definition, initial);
    const osf_form *form = osf_form_of_step(
        start, has_steps && initial ? osf_transition_of(definition, &definition->initial, initial) : NULL);

    if (!form)
        form = stated(definition->rules);
    if (!form && start && definition->language->form)
        form = definition->language->form(definition, start, NULL);
    return form;
}

static const osf_form *stated_or_derived(const osf_definition *definition, const osf_activity *activity,
                                         const osf_task_record *task, const osf_transition *transition)
{
    const osf_form *form = osf_form_of_step(activity, transition);

    return form || !activity || !definition->language->form ? form
                                                            : definition->language->form(definition, activity, task);
}

const osf_form *osf_form_of_action(const osf_definition *definition, const osf_activity *activity,
                                   const osf_action *action)
{
    const osf_array *ways = activity ? &activity->transitions : &definition->global;

    return stated_or_derived(definition, activity, NULL, action ? osf_transition_of(definition, ways, action) : NULL);
}

const osf_form *osf_form_of_task(const osf_definition *definition, const osf_task_record *task,
                                 const osf_transition *transition)
{
    const osf_activity *activity = task->activity ? osf_definition_activity(definition, task->activity) : NULL;

    return stated_or_derived(definition, activity, task, transition);
}

const osf_transition *osf_transition_of(const osf_definition *definition, const osf_array *transitions,
                                        const osf_action *action)
{
    char digits[OSF_INT_TEXT_SIZE];
    bool is_numbered = definition->language->steps_are_tasks;
    const char *wanted = is_numbered ? osf_int_to_text(action->id, digits) : action->name;

    OSF_EACH (const osf_transition, transition, *transitions) {
        const char *known_as = is_numbered ? transition->key : transition->name;
        if (!known_as && !is_numbered && transition->to)
            known_as = transition->to->name;
        if (wanted && known_as && osf_text_equal(known_as, wanted))
            return transition;
    }
    return NULL;
}

const osf_transition *osf_transition_named(const osf_activity *activity, const char *name)
{
    for (; activity && name; activity = activity->parent)
        OSF_EACH (const osf_transition, transition, activity->transitions)
            if (transition->name && osf_text_equal(transition->name, name))
                return transition;
    return NULL;
}

const osf_transition *osf_transition_taken(const osf_definition *definition, const osf_activity *activity,
                                           const char *name)
{
    if (name && *name)
        return osf_transition_named(activity, name);
    if (!activity || activity->transitions.count == 0 || definition->language->tasks_take_all_ways)
        return NULL;
    OSF_EACH (const osf_transition, transition, activity->transitions)
        if (!transition->name || definition->language->first_way_is_default)
            return transition;
    return activity->transitions.count == 1 ? activity->transitions.items[0] : NULL;
}
