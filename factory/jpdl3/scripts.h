/* What names mean in a definition's scripts and expressions. */
#ifndef OSF_JPDL3_SCRIPTS_H
#define OSF_JPDL3_SCRIPTS_H

#include "factory/jpdl3/model.h"

extern const osf_scope jp3_script_scope;

/* An unknown name is null in an expression, but an error in one that is an action: that would skip its work. */
extern const osf_scope jp3_expression_scope, jp3_action_scope;

/* Run it and write its variables back; or, with `output`, give the first of them there instead. */
osf_status jp3_script_run(osf_context *context, const jp3_script *script, osf_value *output);

#endif
