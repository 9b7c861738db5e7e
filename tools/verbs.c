/* Finding a verb and running it. */
#include "tools/program.h"
#include "tools/terminal.h"

#include <inttypes.h>

static const osp_command *const commands[] = {
    &osp_init_command,  &osp_check_command,  &osp_graph_command,  &osp_deploy_command, &osp_definition_command,
    &osp_batch_command, &osp_import_command, &osp_copy_command,   &osp_export_command, &osp_restore_command,
    &osp_purge_command, &osp_verify_command, &osp_worker_command, &osp_help_command,
};

const osf_operation *osp_verb_at(size_t index)
{
    if (index < OSF_COUNT(commands))
        return &commands[index]->about;
    index -= OSF_COUNT(commands);
    for (size_t i = 0; osp_server_verb_at(i); i++)
        if (index-- == 0)
            return osp_server_verb_at(i);
    return osf_operation_at(index);
}

const char *osp_verb_name(const osf_operation *verb)
{
    return verb->verb ? verb->verb : verb->name;
}

/* What people try from other programs, or from the names of a workflow's actions. */
static const char *const guesses[][2] = {
    {"approve", "do ID approve"}, {"reject", "do ID reject"}, {"list", "query"},          {"ls", "query"},
    {"status", "show ID"},        {"log", "timeline ID"},     {"validate", "check FILE"}, {"backup", "export FILE"},
    {"version", "--version"},
};

osf_status osp_verb_find(osf_arena *arena, const char *name, const osf_operation **verb, osf_error **err)
{
    size_t count = 0;

    for (; (*verb = osp_verb_at(count)); count++)
        if (strcmp(osp_verb_name(*verb), name) == 0 || strcmp((*verb)->name, name) == 0)
            return OSF_OK;

    for (size_t i = 0; i < OSF_COUNT(guesses); i++)
        if (strcmp(guesses[i][0], name) == 0)
            return osf_fail(err, OSF_EARGUMENT, "there is no verb \"%s\"; try `osflow %s`", name, guesses[i][1]);

    const char **names = OSF_NEW_ARRAY(arena, const char *, count + 1);
    if (!names)
        return OSF_ENOMEM;
    for (size_t i = 0; i < count; i++)
        names[i] = osp_verb_name(osp_verb_at(i));

    const char *closest = osf_text_closest(name, names);
    if (closest)
        return osf_fail(err, OSF_EARGUMENT, "there is no verb \"%s\"; did you mean \"%s\"?", name, closest);
    return osf_fail(err, OSF_EARGUMENT, "there is no verb \"%s\"", name);
}

osf_status osp_configure(osp_invocation *invocation, osf_error **err)
{
    if (invocation->config_path)
        return osf_configuration_load(invocation->config_path, &invocation->configuration, err);
    return osf_configuration_default(&invocation->configuration, err);
}

static void print_step(const osf_step *step)
{
    osp_print_line(stdout, "  at %s%s%s%s%s", step->name ? step->name : "an unnamed step", step->status ? ": " : "",
                   step->status ? step->status : "", step->owner ? ", owner " : "", step->owner ? step->owner : "");
}

/* The last good version serves without a word, which would leave whoever has just edited the file puzzled. */
static void warn_if_broken(osf_configuration *configuration, const char *name)
{
    osf_error *error = NULL;
    osf_status status = name ? osf_configuration_verify(configuration, name, &error) : OSF_OK;

    if (status == OSF_EDEFINITION || status == OSF_ECONFIG)
        osp_print_line(stderr, "osflow: warning: an earlier version of %s is in use: %s", name,
                       osf_error_message(error));
    osf_error_free(error);
}

/* Say where a change left the instance. The change stands even if that cannot be read. */
static void print_position(osf_configuration *configuration, osf_id id)
{
    osf_workflow *workflow = osf_workflow_new(configuration, NULL);
    osf_entry *entry = NULL;
    osf_steps *steps = NULL;

    if (osf_workflow_entry(workflow, id, &entry, NULL) == OSF_OK &&
        osf_workflow_current_steps(workflow, id, &steps, NULL) == OSF_OK) {
        osp_print_line(stdout, "Instance %" PRId64 " of %s is %s", id, entry->workflow, osf_state_name(entry->state));
        for (size_t i = 0; i < steps->count; i++)
            print_step(steps->items[i]);
        warn_if_broken(configuration, entry->workflow);
    } else {
        osp_print_line(stdout, "Instance %" PRId64, id);
    }
    osf_free(steps);
    osf_free(entry);
    osf_workflow_free(workflow);
}

static osf_status run_operation(osp_invocation *invocation, osf_error **err)
{
    const osf_operation *verb = invocation->verb;
    osf_map *reply;

    OSF_TRY(osp_configure(invocation, err));
    OSF_TRY(osp_load_content(invocation, err));
    OSF_TRY(osf_operation_run(verb, invocation->configuration, invocation->members, invocation->arena, &reply, err));
    if (verb->changes && !osf_configuration_is_durable(invocation->configuration))
        osp_print_line(stderr, "osflow: the store is in memory, so nothing will be kept; `osflow init` sets up SQLite");
    if (invocation->json)
        return osp_print_json(invocation->arena, reply);
    if (osf_map_get(reply, "content").type == OSF_BYTES)
        return osp_print_content(osf_map_get(reply, "content").as.bytes, err);

    osf_id id =
        osf_value_int(osf_map_get(osf_map_has(invocation->members, "id") ? invocation->members : reply, "id"), 0);
    if (verb->changes && id)
        print_position(invocation->configuration, id);
    else
        warn_if_broken(invocation->configuration, osf_value_text(osf_map_get(reply, "workflow")));
    return osp_print_reply(invocation->arena, verb, reply);
}

osf_status osp_verb_run(osp_invocation *invocation, osf_error **err)
{
    OSF_TRY(osf_operation_check(invocation->verb, invocation->members, err));
    for (size_t i = 0; i < OSF_COUNT(commands); i++)
        if (invocation->verb == &commands[i]->about)
            return commands[i]->run(invocation, err);
    for (size_t i = 0; osp_server_verb_at(i); i++)
        if (invocation->verb == osp_server_verb_at(i))
            return osp_server_run(invocation, err);
    return run_operation(invocation, err);
}
