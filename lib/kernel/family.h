/* In a language with `includes_called`, a request to an instance reaches those that it has called, and so on down. */
#ifndef OSF_KERNEL_FAMILY_H
#define OSF_KERNEL_FAMILY_H

#include "lib/kernel/context.h"

#define OSF_UNRANKED INT64_MAX

/* Take them all in hand, as context->processes, before the command has done anything else. */
osf_status osf_family_open(osf_context *context);

/* How well the instance in hand suits `wanted`: less is better. */
typedef int64_t (*osf_rank_fn)(osf_context *context, const void *wanted);

osf_status osf_family_search(osf_context *context, osf_rank_fn rank, const void *wanted);

/* Likewise first of all: turn to the one that ranks best, and leave the others untouched. */
static inline osf_status osf_family_choose(osf_context *context, osf_rank_fn rank, const void *wanted)
{
    return context->process->definition->language->includes_called ? osf_family_search(context, rank, wanted) : OSF_OK;
}

#endif
