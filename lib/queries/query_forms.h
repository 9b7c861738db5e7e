/* Queries as requests carry them. Each adds to `query`, and a mistake goes into it like any other. */
#ifndef OSF_QUERIES_QUERY_FORMS_H
#define OSF_QUERIES_QUERY_FORMS_H

#include <osflow/query.h>

/* {"state":"activated","var.days":{"gt":3},"any":[{...},{...}]} */
void osf_query_read_object(osf_query *query, const osf_map *object);

/* ["state=activated","not","(","var.days>3","or","overdue",")"] */
void osf_query_read_words(osf_query *query, const osf_list *words);

#endif
