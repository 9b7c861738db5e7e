/* Declared inputs in a reply. */
#ifndef OSF_OPERATIONS_FORMS_H
#define OSF_OPERATIONS_FORMS_H

#include "lib/operations/operation.h"
#include "lib/rules/form.h"

/* As the member "inputs"; an empty list for NULL. */
void osf_reply_form(osf_request *request, osf_map *into, const osf_form *form);

/* As the members `name` and `name`-zh. */
void osf_reply_label(osf_request *request, osf_map *into, const char *name, osf_label label);

/* What a request gives as "action" to mean this one; null for NULL. */
osf_value osf_action_member(const osf_action *action);

#endif
