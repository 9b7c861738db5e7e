/* What a workflows.xml says: the location of each workflow. */
#ifndef OSF_FACTORY_WORKFLOW_LIST_H
#define OSF_FACTORY_WORKFLOW_LIST_H

#include "factory/location.h"
#include "lib/basics/value.h"

typedef struct osf_listing {
    const char *location;
    int line;
} osf_listing;

typedef struct osf_workflow_list {
    osf_arena arena;
    osf_span bytes;
    osf_map listings; /* of osf_listing, by name */
} osf_workflow_list;

osf_status osf_workflow_list_parse(const osf_download *from, osf_workflow_list **list, osf_error **err);
void osf_workflow_list_free(osf_workflow_list *list);

#endif
