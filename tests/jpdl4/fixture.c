#include "tests/jpdl4/fixture.h"

osf_status try_begin(const char *source, const char *inputs, osf_id *id, osf_error **err)
{
    osf_inputs *given = with(inputs ? inputs : "{}");

    osf_inputs_set(given, "trace", osf_text(""));
    OSF_TRY(try_define(source, err));
    return osf_workflow_initialize(as(NULL), "w", OSF_NO_ID, given, id, err);
}

osf_id begin(const char *source, const char *inputs)
{
    osf_id id = 0;

    assert_ok(try_begin(source, inputs, &id, &err));
    return id;
}

void signal_at(osf_id id, const char *activity, const char *transition)
{
    assert_ok(osf_workflow_signal(as(NULL), id, NULL, activity, transition, NULL, &err));
}

void finish(osf_id id, const char *caller, const char *task, const char *transition)
{
    assert_ok(osf_workflow_complete_task(as(caller), (osf_task_ref){id, 0, task}, transition, NULL, &err));
}

void fire(osf_id id)
{
    assert_ok(osf_workflow_fire_job(as(NULL), id, 0, NULL, &err));
}

const char *position_of(osf_id id)
{
    const osf_snapshot *now = snapshot_of(id);
    osf_buffer text = {.arena = test_arena()};

    if (now->entry->state != OSF_ACTIVATED)
        return now->entry->outcome ? now->entry->outcome : osf_state_name(now->entry->state);
    for (size_t i = 0; i < now->steps.count; i++)
        osf_buffer_format(&text, "%s ", now->steps.items[i]->name);
    osf_buffer_text(&text, "/");
    for (size_t i = 0; i < now->tasks.count; i++) {
        const osf_task *task = now->tasks.items[i];
        osf_buffer_format(&text, " %s:%s", task->name, task->assignee ? task->assignee : "-");
    }
    osf_buffer_text(&text, " /");
    for (size_t i = 0; i < now->jobs.count; i++)
        osf_buffer_format(&text, " %s", now->jobs.items[i]->kind);
    return osf_buffer_finish(&text);
}
