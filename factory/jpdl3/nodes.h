/* The kinds of node. A behaviour's kind is the name of its element. */
#ifndef OSF_JPDL3_NODES_H
#define OSF_JPDL3_NODES_H

#include "factory/jpdl3/model.h"

extern const osf_behaviour jp3_start_behaviour, jp3_state_behaviour, jp3_end_behaviour, jp3_node_behaviour,
    jp3_decision_behaviour, jp3_super_state_behaviour, jp3_mail_behaviour;
extern const osf_behaviour jp3_fork_behaviour, jp3_join_behaviour;
extern const osf_behaviour jp3_task_node_behaviour;
extern const osf_behaviour jp3_process_state_behaviour;

extern const struct osf_migrator jp3_migrator;

/* Work out the names that a fork gives on its first run, so that most commands need not. */
osf_status jp3_prepare_fork(osf_arena *arena, jp3_node *fork);

/* End the children of `parent`, which are all done, and let it go on. */
osf_status jp3_reunite(osf_context *context, osf_token *parent);

#endif
