/* Ids for new instances: one by one at a human pace, and in growing blocks when they are asked for in a rush. */
#ifndef OSF_KERNEL_IDS_H
#define OSF_KERNEL_IDS_H

#include <osflow/sys/store.h>

typedef struct osf_id_source osf_id_source;

osf_id_source *osf_id_source_new(void);
void osf_id_source_free(osf_id_source *source);

/* `store` is always the same one, and never joined to a transaction that could take a reservation back. */
osf_status osf_id_take(osf_id_source *source, osf_store *store, osf_id *id, osf_error **err);

/* Offer back an id that no instance got, so that a refused start leaves no gap, even if the process then ends. */
void osf_id_return(osf_id_source *source, osf_store *store, osf_id id);

#endif
