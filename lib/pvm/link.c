/* From a draft to the kernel's graph. */
#include "lib/behaviours/formula.h"
#include "lib/pvm/pvm.h"

/* An activity with all that belongs to it. */
typedef struct node {
    osf_activity activity;
    osf_behaviour behaviour;
    osf_pvm_activity own;
    osf_step_descriptor step;
} node;

static osf_status add_activity(osf_reading *reading, const osf_draft_item *item)
{
    osf_arena *arena = &reading->definition->arena;
    node *added = OSF_NEW(arena, node);
    const char *name;

    if (osf_definition_activity(reading->definition, item->name))
        return osf_report_fault(reading->report, item->line, "there already is an activity \"%s\"", item->name);
    if (!added || !(added->own.properties = osf_map_new(arena)) || !(added->own.scripts = osf_map_new(arena)) ||
        !(added->own.type = osf_registry_slot(reading->registry, OSF_ACTIVITY_TYPE, item->value)))
        return OSF_ENOMEM;
    OSF_TRY(osf_arena_keep(arena, item->name, &name));
    added->behaviour =
        (osf_behaviour){.kind = added->own.type->name, .execute = osf_pvm_execute, .signal = osf_pvm_signal};
    added->activity = (osf_activity){.key = name,
                                     .number = OSF_NO_ID,
                                     .name = name,
                                     .line = item->line,
                                     .behaviour = &added->behaviour,
                                     .data = &added->own};
    added->step = (osf_step_descriptor){.id = OSF_NO_ID, .name = name, .meta = added->own.properties};
    OSF_TRY(osf_reading_need(reading, added->own.type, OSF_ACTIVITY_TYPE, item->line));
    return osf_definition_add(reading->definition, &added->activity);
}

/* `names` has those of the transitions that leave `from` so far. */
static osf_status add_transition(osf_reading *reading, node *from, osf_map *names, const osf_draft_item *item)
{
    osf_arena *arena = &reading->definition->arena;
    const osf_activity *to = osf_definition_activity(reading->definition, item->value);
    osf_transition *transition = OSF_NEW(arena, osf_transition);
    osf_action *action = OSF_NEW(arena, osf_action);
    const char *name;

    if (!transition || !action)
        return OSF_ENOMEM;
    if (!to)
        return osf_report_fault(reading->report, item->line, "\"%s\" leads to \"%s\", which is no activity",
                                from->activity.name, item->value);
    if (osf_map_has(names, item->name))
        return osf_report_fault(reading->report, item->line, "\"%s\" already has a transition \"%s\"",
                                from->activity.name, item->name);
    OSF_TRY(osf_map_put(names, item->name, osf_null()));
    OSF_TRY(osf_arena_keep(arena, item->name, &name));
    *transition = (osf_transition){.name = name, .key = name, .line = item->line, .from = &from->activity, .to = to};
    *action = (osf_action){.id = OSF_NO_ID, .name = name};
    OSF_TRY(osf_array_add(&from->own.actions, arena, action));
    from->step.actions = osf_as_actions(from->own.actions);
    return osf_array_add(&from->activity.transitions, arena, transition);
}

static osf_status add_property(osf_reading *reading, node *owner, const osf_draft_item *item)
{
    const osf_formula *script;
    const char *key;

    if (osf_map_has(owner->own.properties, item->name))
        return osf_report_fault(reading->report, item->line, "\"%s\" already has a property \"%s\"",
                                owner->activity.name, item->name);

    osf_status status = osf_map_set(owner->own.properties, item->name, osf_text(item->value));
    if (status == OSF_ELIMIT)
        return osf_report_fault(reading->report, item->line, "the property \"%s\" is too large", item->name);
    if (status != OSF_OK || !item->language)
        return status;
    OSF_TRY(osf_arena_keep(&reading->definition->arena, item->name, &key));
    OSF_TRY(osf_formula_read(reading, &osf_variable_scope, item->language, item->value, item->line, &script));
    return osf_map_put_pointer(owner->own.scripts, key, script);
}

static osf_status add_parts(const osf_draft *draft, osf_reading *reading)
{
    osf_map names = {0};
    node *owner = NULL;

    OSF_EACH (const osf_draft_item, item, draft->items) {
        if (item->kind == OSF_DRAFT_ACTIVITY) {
            owner = (node *)osf_definition_activity(reading->definition, item->name);
            names = (osf_map){.arena = reading->report->arena};
        } else if (owner) {
            OSF_TRY(item->kind == OSF_DRAFT_TRANSITION ? add_transition(reading, owner, &names, item)
                                                       : add_property(reading, owner, item));
        }
    }
    return OSF_OK;
}

static osf_status describe(osf_definition *definition)
{
    osf_transition *start = OSF_NEW(&definition->arena, osf_transition);
    osf_array steps = {0};

    if (!start)
        return OSF_ENOMEM;
    start->to = definition->activities.items[0];
    start->line = start->to->line;
    OSF_EACH (const node, at, definition->activities)
        OSF_TRY(osf_array_add(&steps, &definition->arena, &at->step));
    definition->descriptor.step_count = steps.count;
    definition->descriptor.steps = (const osf_step_descriptor *const *)steps.items;
    return osf_array_add(&definition->initial, &definition->arena, start);
}

osf_status osf_draft_link(const osf_draft *draft, osf_reading *reading)
{
    if (draft->lacks_memory)
        return OSF_ENOMEM;
    if (draft->items.count == 0)
        return reading->report->fault_count > 0
                   ? OSF_OK
                   : osf_report_fault(reading->report, 0, "the definition has no activity");
    OSF_EACH (const osf_draft_item, item, draft->items)
        if (item->kind == OSF_DRAFT_ACTIVITY)
            OSF_TRY(add_activity(reading, item));
    OSF_TRY(add_parts(draft, reading));
    return describe(reading->definition);
}
