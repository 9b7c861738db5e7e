#include "lib/kernel/family.h"

#include "lib/kernel/load.h"
#include "lib/kernel/process.h"
#include "lib/kernel/turns.h"

osf_status osf_family_open(osf_context *context)
{
    for (uint32_t i = 0; i < context->processes.count; i++) {
        const osf_process *process = context->processes.items[i];
        OSF_EACH (const osf_token, token, process->instance.tokens) {
            if (!token->called || !process->definition->language->includes_called)
                continue;
            if (context->processes.count >= OSF_PROCESSES_MAX)
                return osf_context_fail(context, OSF_ELIMIT, "one command can touch %d instances at most",
                                        OSF_PROCESSES_MAX);
            OSF_TRY(osf_process_open(context, token->called));
        }
    }
    osf_context_switch(context, context->processes.items[0]);
    return OSF_OK;
}

osf_status osf_family_search(osf_context *context, osf_rank_fn rank, const void *wanted)
{
    osf_process *first = context->process;
    osf_process *best = first;
    int64_t best_rank = OSF_UNRANKED;
    uint32_t kept = 0;

    OSF_TRY(osf_family_open(context));
    if (context->processes.count == 1)
        return OSF_OK;
    OSF_EACH (osf_process, process, context->processes) {
        osf_context_switch(context, process);

        int64_t own = rank(context, wanted);
        if (own < best_rank && (process == first || first->instance.entry.state == OSF_ACTIVATED)) {
            best = process;
            best_rank = own;
        }
    }
    OSF_EACH (osf_process, process, context->processes) {
        if (process == first || process == best) {
            context->processes.items[kept++] = process;
            continue;
        }
        osf_seat_leave(process->seat);
        osf_definition_release(process->definition);
    }
    context->processes.count = kept;
    osf_context_switch(context, best);
    return context->status;
}
