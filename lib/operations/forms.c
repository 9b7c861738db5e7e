#include "lib/operations/forms.h"

#include "lib/basics/timestamp.h"

#include <stdio.h>

void osf_reply_label(osf_request *request, osf_map *into, const char *name, osf_label label)
{
    char chinese[32];

    snprintf(chinese, sizeof chinese, "%s-zh", name);
    osf_reply_put(request, into, name, osf_text(label.text));
    osf_reply_put(request, into, chinese, osf_text(label.chinese));
}

osf_value osf_action_member(const osf_action *action)
{
    if (!action)
        return osf_null();
    return action->id == OSF_NO_ID ? osf_text(action->name) : osf_int(action->id);
}

static void put_bound(osf_request *request, osf_map *row, const char *name, osf_value bound)
{
    char date[OSF_TIMESTAMP_SIZE];

    if (bound.type == OSF_TIME) {
        osf_timestamp_write(bound.as.time, date);
        date[strcspn(date, "T")] = '\0';
        bound = osf_text(date);
    }
    osf_reply_put(request, row, name, bound);
}

static void put_label(osf_request *request, osf_map *row, osf_label label, const char *otherwise)
{
    osf_reply_label(request, row, "label", (osf_label){label.text ? label.text : otherwise, label.chinese});
}

static void put_input(osf_request *request, osf_map *row, const osf_input *input)
{
    osf_reply_put(request, row, "name", osf_text(input->name));
    osf_reply_put(request, row, "type", osf_text(osf_input_type_names[input->type]));
    osf_reply_put(request, row, "required", osf_bool(input->is_required));
    put_label(request, row, input->label, input->name);
    put_bound(request, row, "min", input->least);
    put_bound(request, row, "max", input->most);
    osf_reply_put(request, row, "default", input->usual);

    osf_list *choices = osf_reply_list(request, row, "choices");
    OSF_EACH (const osf_choice, choice, input->choices) {
        osf_map *item = osf_reply_row(request, choices);
        osf_reply_put(request, item, "value", osf_text(choice->value));
        put_label(request, item, choice->label, choice->value);
    }
}

void osf_reply_form(osf_request *request, osf_map *into, const osf_form *form)
{
    osf_list *list = osf_reply_list(request, into, "inputs");

    for (size_t i = 0; form && i < form->inputs.count; i++)
        put_input(request, osf_reply_row(request, list), form->inputs.items[i]);
}
