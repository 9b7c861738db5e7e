/* Checking a command's inputs against a form, and against what its caller may send. */
#ifndef OSF_ACCESS_FORM_CHECK_H
#define OSF_ACCESS_FORM_CHECK_H

#include "lib/kernel/context.h"
#include "lib/rules/form.h"

/* The work of osf_form_check(). */
osf_status osf_form_apply(osf_context *context, const osf_form *form);

/*
 * Fail with a complaint for each input that does not fit `form`, which may be NULL, and for each that a person sends
 * beyond it. Where a value had to be converted, such as "5" to 5, context->inputs becomes another map.
 */
static inline osf_status osf_form_check(osf_context *context, const osf_form *form)
{
    return form || context->caller->is_person ? osf_form_apply(context, form) : OSF_OK;
}

#endif
