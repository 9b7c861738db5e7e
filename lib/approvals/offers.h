/* What the caller may do to the instance in hand. */
#ifndef OSF_APPROVALS_OFFERS_H
#define OSF_APPROVALS_OFFERS_H

#include "lib/access/task_access.h"
#include "lib/rules/form.h"

typedef struct osf_offer {
    const char *operation;
    osf_label label;
    const osf_task_record *task; /* the task or step that it is about, or NULL */
    const osf_action *action;    /* or NULL */
    const char *transition;      /* or NULL */
    const osf_form *form;        /* or NULL */
} osf_offer;

/* Append osf_offer items: the definition's own actions and outcomes first. */
osf_status osf_offers_list(osf_context *context, osf_array *offers);

/* What <meta name="title"> and <meta name="title.zh"> say, or else `name`. */
osf_label osf_label_of(const osf_map *meta, const char *name);

#endif
