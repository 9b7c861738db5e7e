/* Pages of instances, and counts. */
#include "lib/queries/query.h"

#include "lib/basics/error.h"

void *osf_page_make(osf_page_request request, size_t size, osf_status *status, osf_error **err)
{
    osf_finder finder = {0};
    void *page = osf_result_new(size);

    osf_error_begin(err);
    *status =
        page ? osf_finder_open(&finder, request.workflow, osf_result_arena(page), &request.limit, err) : OSF_ENOMEM;
    if (*status == OSF_OK)
        *status = request.fill(&finder, &request, page, err);
    osf_finder_close(&finder);
    if ((*status = osf_error_end(err, *status)) == OSF_OK)
        return page;
    osf_free(page);
    return NULL;
}

static osf_status add_match(osf_finder *finder, osf_array *matches, osf_error **err)
{
    osf_subject *subject;
    osf_match *match = OSF_NEW(finder->arena, osf_match);
    osf_status status = match ? osf_finder_load(finder, &subject, err) : OSF_ENOMEM;
    osf_row_walk walk = {.rows = OSF_ROWS_STEP};
    osf_array steps = {0};

    if (status != OSF_OK)
        return status == OSF_ENOTFOUND ? OSF_OK : status;
    for (const osf_token *token; (token = osf_subject_next_row(subject, &walk));) {
        const osf_step *step = osf_finder_view(finder, &subject->instance.entry, token);
        OSF_TRY(step ? osf_array_add(&steps, finder->arena, step) : OSF_ENOMEM);
    }
    *match = (osf_match){&subject->instance.entry, {steps.count, (const osf_step *const *)steps.items}};
    return osf_array_add(matches, finder->arena, match);
}

osf_status osf_matches_fill(osf_finder *finder, const osf_page_request *request, osf_matches *matches, osf_error **err)
{
    osf_array items = {0};
    const char *last = NULL;
    const osf_hit *hit;

    if (request->after)
        OSF_TRY(osf_finder_resume(finder, request->after, err));
    for (;;) {
        OSF_TRY(osf_finder_next(finder, &hit, err));
        if (!hit || last)
            break;
        OSF_TRY(add_match(finder, &items, err));
        if (items.count == request->limit && !(last = osf_finder_mark(finder, hit)))
            return OSF_ENOMEM;
    }
    *matches = (osf_matches){items.count, (const osf_match *const *)items.items, hit ? last : NULL};
    return OSF_OK;
}

static osf_status fill_matches(osf_finder *finder, const osf_page_request *request, void *page, osf_error **err)
{
    OSF_TRY(osf_finder_aim(finder, request->query, err));
    return osf_matches_fill(finder, request, page, err);
}

osf_status osf_workflow_query(osf_workflow *workflow, const osf_query *query, const char *after, size_t limit,
                              osf_matches **matches, osf_error **err)
{
    osf_page_request request = {fill_matches, workflow, after, limit, .query = query};
    osf_status status;

    *matches = osf_page_make(request, sizeof **matches, &status, err);
    return status;
}

static osf_status fill_count(osf_finder *finder, const osf_page_request *request, void *result, osf_error **err)
{
    int64_t *count = result;
    osf_hits all = {0};

    OSF_TRY(osf_finder_aim(finder, request->query, err));
    finder->search.order = OSF_BY_ID;
    if (!finder->exact && finder->leads.count <= 1) {
        finder->search.limit = 0;
        finder->search.lead = finder->leads.count > 0 ? finder->leads.items[0] : NULL;
        OSF_TRY(finder->store->type->search(finder->store, &finder->search, finder->arena, &all, err));
        *count = (int64_t)all.count;
        return OSF_OK;
    }
    for (const osf_hit *hit;; ++*count) {
        OSF_TRY(osf_finder_next(finder, &hit, err));
        if (!hit)
            return OSF_OK;
    }
}

osf_status osf_workflow_count(osf_workflow *workflow, const osf_query *query, int64_t *count, osf_error **err)
{
    osf_page_request request = {fill_count, workflow, NULL, OSF_PAGE_MAX, .query = query};
    osf_status status;
    int64_t *result = osf_page_make(request, sizeof *result, &status, err);

    *count = result ? *result : 0;
    osf_free(result);
    return status;
}
