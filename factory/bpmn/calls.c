/* Call activities: calling another workflow, and coming back from it. */
#include "factory/bpmn/flow.h"
#include "factory/bpmn/reader.h"

/* The variables that pass one way. */
typedef struct passage {
    bool has_all;
    osf_array mappings; /* of bpmn_mapping */
} passage;

typedef struct call {
    const osf_formula *workflow;
    const osf_formula *version;      /* or NULL */
    const osf_formula *business_key; /* or NULL */
    bool inherits_business_key;
    bool keeps_outputs_local;
    const osf_formula *id_variable; /* its name, or NULL */
    passage in;
    passage out;
} call;

static osf_status read_passage(bpmn_reader *reader, const osf_xml *owner, const char *kind, call *self, passage *read)
{
    OSF_XML_EACH (element, bpmn_extensions(owner), kind) {
        if (bpmn_attribute(element, "variables"))
            read->has_all = true;
        else if (bpmn_attribute(element, "businessKey"))
            OSF_TRY(bpmn_read_formula(reader, element, "businessKey", &self->business_key));
        else
            OSF_TRY(bpmn_read_mapping(reader, element, &read->mappings));
    }
    return OSF_OK;
}

osf_status bpmn_read_call(bpmn_reader *reader, const osf_xml *element)
{
    const char *type = bpmn_attribute(element, "calledElementType");
    BPMN_NEW(reader, call, self);

    reader->node->data = self;
    OSF_TRY(bpmn_read_formula(reader, element, "calledElement", &self->workflow));
    if (!self->workflow || (type && !osf_text_is_word(type, "key")))
        return bpmn_refuse(reader, element, "no calledElement that is the name of a workflow");
    OSF_TRY(bpmn_read_formula(reader, element, "calledElementVersion", &self->version));
    OSF_TRY(bpmn_read_formula(reader, element, "businessKey", &self->business_key));
    OSF_TRY(bpmn_read_flag(reader, element, "inheritBusinessKey", &self->inherits_business_key));
    OSF_TRY(bpmn_read_flag(reader, element, "inheritVariables", &self->in.has_all));
    OSF_TRY(bpmn_read_flag(reader, element, "useLocalScopeForOutParameters", &self->keeps_outputs_local));
    OSF_TRY(bpmn_read_formula(reader, element, "idVariableName", &self->id_variable));
    OSF_TRY(read_passage(reader, element, "in", self, &self->in));
    return read_passage(reader, element, "out", self, &self->out);
}

static osf_status gather(osf_context *context, const passage *way, osf_map **values)
{
    if (way->has_all)
        OSF_TRY(bpmn_visible_variables(context, values));
    else if (!(*values = osf_map_new(context->arena)))
        return OSF_ENOMEM;
    return bpmn_evaluate(context, way->mappings, *values);
}

static osf_status call_workflow(osf_context *context, osf_token *token)
{
    const call *self = bpmn_node_of(token->at)->data;
    const char *key = self->inherits_business_key ? osf_context_entry(context)->business_key : NULL;
    int64_t version = 0;
    osf_process *child;
    const char *name;
    osf_map *inputs;

    OSF_TRY(osf_formula_text(context, self->workflow, &name));
    if (self->version)
        OSF_TRY(osf_formula_int(context, self->version, &version));
    if (!name || !*name || version < 0)
        return osf_context_fail_at(context, OSF_EHANDLER, token->at->line,
                                   "the workflow to call has an empty name or a negative version");
    if (self->business_key)
        OSF_TRY(osf_formula_text(context, self->business_key, &key));
    OSF_TRY(osf_context_check_name(context, "the business key", key));
    OSF_TRY(gather(context, &self->in, &inputs));
    token->flags |= BPMN_ABSENT;
    OSF_TRY(osf_process_call(context, token, name, version, inputs, &child));
    OSF_TRY(bpmn_set_named(context, self->id_variable, osf_int(token->called)));
    return osf_arena_keep(context->arena, key && *key ? key : NULL, &child->instance.entry.business_key);
}

static osf_status come_back(osf_context *context, osf_token *token, osf_process *child)
{
    const call *self = bpmn_node_of(token->at)->data;
    osf_process *own = context->process;
    osf_map *outputs;

    osf_context_switch(context, child);
    OSF_TRY(gather(context, &self->out, &outputs));
    osf_context_switch(context, own);
    context->token = token;
    OSF_TRY(bpmn_write(context, outputs, self->keeps_outputs_local ? &token->variables : NULL));
    return bpmn_finish(context, token);
}

const bpmn_kind bpmn_call_activity = {{.kind = "callActivity", .execute = bpmn_enter, .resume = come_back},
                                      call_workflow};
