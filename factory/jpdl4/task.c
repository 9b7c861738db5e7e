/* Tasks and swimlanes. */
#include "factory/jpdl4/flow.h"
#include "factory/jpdl4/reader.h"
#include "lib/behaviours/assignment.h"
#include "lib/behaviours/timers.h"
#include "lib/kernel/tasks.h"
#include "lib/kernel/variables.h"

typedef struct task_form {
    osf_assignment assignment;
    const char *swimlane; /* or NULL */
    const osf_assignment *lane;
    const osf_formula *description;
    const osf_formula *priority;
    const osf_due *due;
} task_form;

static osf_status read_assignment(j4_reader *reader, const osf_xml *element, osf_assignment *assignment)
{
    OSF_TRY(j4_read_formula(reader, element, "assignee", "assignee-lang", &assignment->assignee));
    OSF_TRY(j4_read_formula(reader, element, "candidate-users", "candidate-users-lang", &assignment->users));
    OSF_TRY(j4_read_formula(reader, element, "candidate-groups", "candidate-groups-lang", &assignment->groups));
    return j4_read_delegate(reader, osf_xml_child(element, "assignment-handler"), OSF_ROLE_ASSIGN,
                            &assignment->handler);
}

osf_status j4_read_swimlanes(j4_reader *reader, const osf_xml *root)
{
    OSF_XML_EACH (element, root, "swimlane") {
        const char *name;
        J4_NEW(reader, osf_assignment, lane);
        OSF_TRY(j4_read_name(reader, element, "name", &name));
        OSF_TRY(read_assignment(reader, element, lane));
        if (name)
            OSF_TRY(osf_map_put_pointer(&reader->swimlanes, name, lane));
    }
    return OSF_OK;
}

static osf_status read_mail_event(j4_reader *reader, const osf_xml *element, const char *event)
{
    const j4_work *work;

    OSF_TRY(j4_read_mail(reader, element, &work));
    return j4_add_listener(reader, event, work);
}

osf_status j4_read_task(j4_reader *reader, const osf_xml *element, const void **data)
{
    const osf_xml *description = osf_xml_child(element, "description");
    J4_NEW(reader, task_form, form);

    *data = form;
    OSF_TRY(read_assignment(reader, element, &form->assignment));
    OSF_TRY(j4_read_text(reader, element, "swimlane", &form->swimlane));
    if (form->swimlane && !(form->lane = osf_map_pointer(&reader->swimlanes, form->swimlane)))
        OSF_TRY(osf_report_fault(reader->report, element->line, "there is no swimlane \"%s\"", form->swimlane));
    OSF_TRY(j4_read_formula(reader, element, "priority", NULL, &form->priority));
    OSF_TRY(osf_due_read(reader->reading, &j4_names, element, "duedate", &form->due));
    OSF_XML_EACH (notification, element, "notification")
        OSF_TRY(read_mail_event(reader, notification, "assign"));
    OSF_XML_EACH (reminder, element, "reminder") {
        OSF_TRY(read_mail_event(reader, reminder, "remind"));
        OSF_TRY(j4_read_timer(reader, reminder, "remind", NULL));
    }
    if (!description)
        return OSF_OK;

    const char *text = osf_text_trimmed(reader->report->arena, description->text);
    return text ? osf_formula_read(reader->reading, &j4_names, "juel", text, description->line, &form->description)
                : OSF_ENOMEM;
}

osf_task_record *j4_task_of(const osf_context *context, const osf_token *token)
{
    if (token->at->behaviour == &j4_task)
        OSF_EACH (osf_task_record, task, context->process->instance.tasks)
            if (task->token == token->id)
                return task;
    return NULL;
}

/* The task's own attributes come after its swimlane's, and do not change the swimlane. */
static osf_status assign(osf_context *context, const task_form *form, osf_task_record *task)
{
    if (form->swimlane)
        OSF_TRY(osf_swimlane_apply(context, form->swimlane, form->lane, task));
    task->swimlane = NULL;
    OSF_TRY(osf_assignment_apply(context, &form->assignment, task));
    task->swimlane = form->swimlane;
    return OSF_OK;
}

static osf_status open_task(osf_context *context, osf_token *token, const osf_transition *arrival)
{
    const task_form *form = j4_data_of(token->at);
    osf_task_record *task;

    OSF_TRY(osf_task_add(context, token, &(osf_task_record){.name = token->at->name}, &task));
    context->task = task;
    if (form->description)
        OSF_TRY(osf_formula_text(context, form->description, &task->description));
    if (form->priority)
        OSF_TRY(osf_formula_int(context, form->priority, &task->priority));
    OSF_TRY(osf_due_work_out(context, form->due, &task->due));
    OSF_TRY(assign(context, form, task));
    if (task->assignee || form->swimlane || form->assignment.assignee)
        return j4_fire(context, token, token->at, "assign", NULL);
    return OSF_OK;
}

void j4_rename_task(osf_task_record *task, const osf_activity *activity)
{
    task->name = activity->name;
    task->swimlane = ((const task_form *)j4_data_of(activity))->swimlane;
}

/* A task with no transition of its own takes any outcome. */
static osf_status leave_task(osf_context *context, osf_token *token, const char *outcome, bool is_done)
{
    const osf_activity *activity = token->at;
    const osf_transition *transition = j4_find_transition(activity, outcome);

    if (!transition && !outcome && is_done)
        transition = j4_only_transition(activity);
    if (!transition && activity->transitions.count > 0)
        return j4_fail_without_transition(context, OSF_EACTION, activity, outcome);
    if (activity->transitions.count == 0 && !outcome)
        transition = NULL;
    if (context->task)
        OSF_TRY(is_done ? osf_task_end(context, context->task, transition ? transition->name : outcome)
                        : osf_task_cancel(context, context->task));
    return transition ? j4_fire(context, token, activity, outcome, transition) : j4_proceed(context, token);
}

static osf_status signal_task(osf_context *context, osf_token *token, const osf_signal *signal)
{
    return leave_task(context, token, signal->name, false);
}

const osf_behaviour j4_task = {.kind = "task", .execute = open_task, .signal = signal_task};

osf_status j4_task_assigned(osf_context *context, osf_task_record *task)
{
    osf_token *token = context->token;

    return token && task->assignee ? j4_fire(context, token, token->at, "assign", NULL) : OSF_OK;
}

osf_status j4_complete(osf_context *context, osf_task_record *task, const osf_signal *signal)
{
    osf_token *token = context->token;

    if (!token || token->flags & OSF_TOKEN_LOCKED)
        return osf_context_fail(context, OSF_EACTION, "the task \"%s\" waits for an async job", task->name);
    OSF_TRY(osf_variables_write(context, context->inputs));
    return leave_task(context, token, signal->name, true);
}
