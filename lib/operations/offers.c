/* The operations that tell a user interface what to show. */
#include "lib/approvals/offers.h"

#include "lib/operations/forms.h"

static void put_offer(osf_request *request, osf_map *row, const osf_offer *offer)
{
    osf_reply_put(request, row, "op", osf_text(offer->operation));
    osf_reply_label(request, row, "label", offer->label);
    osf_reply_put(request, row, "task", offer->task ? osf_int(offer->task->id) : osf_null());
    osf_reply_put(request, row, "task-name", osf_text(offer->task ? offer->task->name : NULL));
    osf_reply_put(request, row, "action", osf_action_member(offer->action));
    osf_reply_put(request, row, "transition", osf_text(offer->transition));
    osf_reply_form(request, row, offer->form);
}

static osf_status put_offers(osf_context *context, const osf_command *command)
{
    osf_request *request = command->data;
    osf_array found = {0};

    OSF_TRY(osf_offers_list(context, &found));
    osf_reply_put(request, request->reply, "revision", osf_int(osf_context_entry(context)->revision));

    osf_list *list = osf_reply_list(request, request->reply, "offers");
    OSF_EACH (const osf_offer, offer, found)
        put_offer(request, osf_reply_row(request, list), offer);
    return OSF_OK;
}

static osf_status offers(osf_request *request, osf_error **err)
{
    osf_command command = {.run = put_offers, .id = osf_request_id(request), .data = request};

    return osf_command_read(request->workflow, &command, NULL, err);
}

static osf_status put_start(osf_context *context, const osf_command *command, const osf_action *action)
{
    const osf_definition *definition = context->process->definition;
    const osf_descriptor *descriptor = &definition->descriptor;
    osf_signal signal = {.id = action ? action->id : OSF_NO_ID};
    osf_request *request = command->data;
    bool allowed = !definition->language->can_start;

    if (action && action->id == OSF_NO_ID)
        signal.name = action->name;
    if (definition->language->can_start)
        OSF_TRY(definition->language->can_start(context, &signal, &allowed));
    if (!allowed)
        return OSF_OK;

    osf_map *row = osf_reply_row(request, (osf_list *)command->argument);
    osf_reply_put(request, row, "workflow", osf_text(descriptor->name));
    osf_reply_label(request, row, "title", osf_label_of(descriptor->meta, descriptor->name));
    osf_reply_put(request, row, "action", osf_action_member(action));
    osf_reply_label(request, row, "label",
                    action ? osf_label_of(action->meta, action->name) : (osf_label){"Start", "发起"});
    osf_reply_form(request, row, osf_form_of_start(definition, action));
    return OSF_OK;
}

static osf_status put_starts(osf_context *context, const osf_command *command)
{
    const osf_actions *initial = &context->process->definition->descriptor.initial_actions;

    for (size_t i = 0; i < initial->count; i++)
        OSF_TRY(put_start(context, command, initial->items[i]));
    return initial->count > 0 ? OSF_OK : put_start(context, command, NULL);
}

/* One broken workflow must not keep people from the others. */
static osf_status add_workflow(osf_request *request, const char *name, osf_list *list, osf_error **err)
{
    osf_command command = {.run = put_starts, .workflow = name, .argument = list, .data = request};
    osf_status status = osf_command_read(request->workflow, &command, NULL, err);

    if (status != OSF_EDEFINITION && status != OSF_EHANDLER && status != OSF_ENOTFOUND)
        return status;
    if (err) {
        osf_log("osflow.factory", OSF_LOG_WARNING, "\"%s\" is not offered: %s", name, osf_error_message(*err));
        osf_error_free(*err);
        *err = NULL;
    }
    return OSF_OK;
}

static osf_status startable(osf_request *request, osf_error **err)
{
    osf_list *list = osf_reply_list(request, request->reply, "starts");
    osf_status status = OSF_OK;
    osf_names *names;

    OSF_TRY(osf_workflow_names(request->workflow, &names, err));
    for (size_t i = 0; i < names->count && status == OSF_OK; i++)
        status = add_workflow(request, names->items[i], list, err);
    osf_free(names);
    return status;
}

const osf_operation osf_offer_operations[] = {
    {
        .name = "offers",
        .route = "GET /instances/{id}/offers",
        .summary = "list all that the caller may do to an instance now",
        .parameters = (const osf_parameter *const[]){&osf_id_parameter, &osf_as_parameter, &osf_groups_parameter, NULL},
        .result = "revision: integer, offers: [{op, label?, label-zh?, task: integer?, task-name?, action: "
                  "id-or-name?, transition?, " OSF_FORM_RESULT "}]",
        .details = OSF_WORDS("offers.label-zh", "offers.inputs"),
        .access = OSF_ACCESS_PARTICIPANT,
        .run = offers,
    },
    {
        .name = "startable",
        .route = "GET /startable",
        .summary = "list the workflows and initial actions that the caller may start",
        .parameters = (const osf_parameter *const[]){&osf_as_parameter, &osf_groups_parameter, NULL},
        .result = "starts: [{workflow, title, title-zh?, action: id-or-name?, label?, label-zh?, " OSF_FORM_RESULT "}]",
        .details = OSF_WORDS("starts.title-zh", "starts.label-zh", "starts.inputs"),
        .access = OSF_ACCESS_USER,
        .run = startable,
    },
    {0},
};
