/* User tasks. */
#include "lib/kernel/tasks.h"

#include "factory/bpmn/flow.h"
#include "factory/bpmn/reader.h"
#include "lib/behaviours/assignment.h"
#include "lib/kernel/variables.h"

enum { USUAL_PRIORITY = 50 };

/* Text that may hold expressions, and stands as it is written where those fail. */
typedef struct wording {
    const char *written;
    const osf_formula *formula;
} wording;

typedef struct user_task {
    wording name;
    wording description;
    osf_array assignments; /* of osf_assignment, each with one part */
    const osf_formula *priority;
    const osf_formula *due;
    const osf_formula *id_variable;        /* the name of the variable for its id, or NULL */
    const osf_formula *completer_variable; /* likewise for who completes it */
    osf_array listeners;                   /* of bpmn_work */
} user_task;

typedef enum part { ASSIGNEE, USERS, GROUPS } part;

static osf_status add_assignment(bpmn_reader *reader, user_task *self, part which, const char *text, int line)
{
    const osf_formula *formula;

    OSF_TRY(bpmn_compile(reader, NULL, text, line, &formula));
    if (!formula)
        return OSF_OK;
    BPMN_NEW(reader, osf_assignment, assignment);
    *(which == ASSIGNEE ? &assignment->assignee : which == USERS ? &assignment->users : &assignment->groups) = formula;
    return osf_array_add(&self->assignments, reader->arena, assignment);
}

/* The size of the first item of a list, whose commas may also stand within expressions. */
static size_t item_size(const char *list)
{
    size_t size = 0;

    for (int depth = 0; list[size] && (list[size] != ',' || depth > 0); size++)
        depth += (list[size] == '{') - (list[size] == '}');
    return size;
}

/* user(NAME) and group(NAME) say for themselves what they are. */
static osf_status read_candidates(bpmn_reader *reader, user_task *self, part usual, const char *list, int line)
{
    while (list && *list) {
        size_t size = item_size(list);
        char *item = osf_arena_copy(reader->report->arena, list, size);
        if (!item || !(item = osf_text_trimmed(reader->report->arena, item)))
            return OSF_ENOMEM;
        list += size + (list[size] == ',');

        part which = strncmp(item, "user(", 5) == 0 ? USERS : strncmp(item, "group(", 6) == 0 ? GROUPS : ASSIGNEE;
        if (which != ASSIGNEE && item[strlen(item) - 1] == ')') {
            item[strlen(item) - 1] = '\0';
            item = strchr(item, '(') + 1;
        }
        OSF_TRY(add_assignment(reader, self, which == ASSIGNEE ? usual : which, item, line));
    }
    return OSF_OK;
}

static const char *resource_of(const osf_xml *role)
{
    const osf_xml *expression = osf_xml_child(osf_xml_child(role, "resourceAssignmentExpression"), "formalExpression");

    return expression ? expression->text : NULL;
}

static osf_status read_people(bpmn_reader *reader, const osf_xml *element, user_task *self)
{
    int line = element->line;

    OSF_TRY(add_assignment(reader, self, ASSIGNEE, bpmn_attribute(element, "assignee"), line));
    OSF_TRY(read_candidates(reader, self, USERS, bpmn_attribute(element, "candidateUsers"), line));
    OSF_TRY(read_candidates(reader, self, GROUPS, bpmn_attribute(element, "candidateGroups"), line));
    OSF_XML_EACH (role, element, "humanPerformer")
        OSF_TRY(add_assignment(reader, self, ASSIGNEE, resource_of(role), role->line));
    OSF_XML_EACH (role, element, "potentialOwner")
        OSF_TRY(read_candidates(reader, self, GROUPS, resource_of(role), role->line));
    return OSF_OK;
}

static osf_status read_wording(bpmn_reader *reader, const char *text, int line, wording *read)
{
    read->written = text;
    return bpmn_compile_wording(reader, text, line, &read->formula);
}

osf_status bpmn_read_user_task(bpmn_reader *reader, const osf_xml *element)
{
    const bpmn_node *node = reader->node;
    BPMN_NEW(reader, user_task, self);

    reader->node->data = self;
    OSF_TRY(read_wording(reader, reader->activity->title ? reader->activity->title : reader->activity->key,
                         element->line, &self->name));
    OSF_TRY(read_wording(reader, osf_value_text(osf_map_get(node->face.meta, "description")), element->line,
                         &self->description));
    OSF_TRY(read_people(reader, element, self));
    OSF_TRY(bpmn_read_formula(reader, element, "priority", &self->priority));
    OSF_TRY(bpmn_read_formula(reader, element, "dueDate", &self->due));
    OSF_TRY(bpmn_check_time(reader, self->due, false));
    OSF_TRY(bpmn_read_formula(reader, element, "taskIdVariableName", &self->id_variable));
    OSF_TRY(bpmn_read_formula(reader, element, "taskCompleterVariableName", &self->completer_variable));
    OSF_TRY(bpmn_read_listeners(reader, element, "taskListener", &self->listeners));
    reader->process->has_task_listeners |= self->listeners.count > 0;
    return OSF_OK;
}

static osf_status word(osf_context *context, const wording *text, const char **worded)
{
    *worded = text->written;
    if (!text->formula || text->formula->constant)
        return OSF_OK;

    const char *evaluated;
    osf_status status = osf_context_note(context, osf_formula_text(context, text->formula, &evaluated));
    if (status == OSF_OK && evaluated)
        *worded = evaluated;
    return status == OSF_OK || osf_context_recover(context) ? context->status : status;
}

static osf_status tell(osf_context *context, osf_task_record *task, const char *event)
{
    osf_token *in_scope = context->token;
    osf_token *token = bpmn_process_of(context)->has_task_listeners ? osf_token_find(context, task->token) : NULL;

    if (!token || !bpmn_is(token->at, &bpmn_user_task))
        return OSF_OK;
    context->token = token;
    context->task = task;
    OSF_TRY(bpmn_notify(context, ((const user_task *)bpmn_node_of(token->at)->data)->listeners, event));
    context->token = in_scope;
    return OSF_OK;
}

static osf_status open_task(osf_context *context, osf_token *token)
{
    const user_task *self = bpmn_node_of(token->at)->data;
    osf_task_record draft = {.priority = USUAL_PRIORITY};
    osf_task_record *task;

    OSF_TRY(word(context, &self->name, &draft.name));
    OSF_TRY(word(context, &self->description, &draft.description));
    if (self->priority)
        OSF_TRY(osf_formula_int(context, self->priority, &draft.priority));
    if (self->due)
        OSF_TRY(bpmn_work_out_time(context, self->due, &draft.due));
    OSF_TRY(osf_task_add(context, token, &draft, &task));
    OSF_EACH (const osf_assignment, assignment, self->assignments)
        OSF_TRY(osf_assignment_apply(context, assignment, task));
    OSF_TRY(bpmn_set_named(context, self->id_variable, osf_int(task->id)));
    if (self->listeners.count == 0)
        return OSF_OK;
    if (task->assignee)
        OSF_TRY(tell(context, task, "assignment"));
    return tell(context, task, "create");
}

static osf_status pass_over_task(osf_context *context, osf_token *token, const osf_signal *signal)
{
    OSF_TRY(bpmn_warn_tasks(context, BPMN_ONLY(token)));
    if (context->task)
        OSF_TRY(osf_task_cancel(context, context->task));
    return bpmn_finish(context, token);
}

const bpmn_kind bpmn_user_task = {{.kind = "userTask", .execute = bpmn_enter, .signal = pass_over_task}, open_task};

osf_status bpmn_task_assigned(osf_context *context, osf_task_record *task)
{
    return tell(context, task, "assignment");
}

osf_status bpmn_warn_tasks(osf_context *context, osf_array tokens)
{
    osf_task_record *in_hand = context->task;
    osf_array tasks;

    if (!bpmn_process_of(context)->has_task_listeners || tokens.count == 0)
        return OSF_OK;
    OSF_TRY(bpmn_task_candidates(context, tokens, &tasks));
    OSF_EACH (osf_task_record, task, tasks) {
        const osf_token *token = osf_token_find(context, task->token);
        while (token && !osf_array_find_id(&tokens, token->id, NULL))
            token = osf_token_parent(context, token);
        if (token)
            OSF_TRY(tell(context, task, "delete"));
    }
    context->task = in_hand;
    return OSF_OK;
}

osf_status bpmn_complete(osf_context *context, osf_task_record *task, const osf_signal *signal)
{
    osf_token *token = context->token;

    if (signal->name)
        return osf_context_fail(context, OSF_EACTION,
                                "a BPMN task has no transition \"%s\" to choose: its inputs decide the way",
                                signal->name);
    if (!token)
        return osf_context_fail(context, OSF_ESTATE, "nothing waits for the task \"%s\" any more", task->name);
    OSF_TRY(osf_variables_write(context, context->inputs));
    OSF_TRY(bpmn_fill_form(context, token->at));
    if (bpmn_is(token->at, &bpmn_user_task))
        OSF_TRY(bpmn_set_named(context, ((const user_task *)bpmn_node_of(token->at)->data)->completer_variable,
                               osf_text(context->caller->name)));
    OSF_TRY(tell(context, task, "complete"));
    OSF_TRY(tell(context, task, "delete"));
    OSF_TRY(osf_task_end(context, task, NULL));
    return bpmn_finish(context, token);
}
