/* Finding the rules in a definition, and giving each to the function that reads it. */
#ifndef OSF_APPROVALS_RULE_TABLE_H
#define OSF_APPROVALS_RULE_TABLE_H

#include "lib/rules/rules.h"

/*
 * For a language's reader: the rules in `element` are those of `transition`, or if that is NULL of `activity`, or if
 * that is NULL too of the workflow. Several elements may speak for one activity, and one for several transitions.
 */
osf_status osf_rules_note(osf_reading *reading, const osf_scope *scope, const osf_xml *element, osf_activity *activity,
                          osf_transition *transition);

/* Read what was noted, once the language's reader is done. A rule anywhere else under `root` is a fault. */
osf_status osf_rules_read(osf_reading *reading, const osf_xml *root);

#endif
