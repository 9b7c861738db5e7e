/* Warnings about the shape of a graph, for every language. */
#ifndef OSF_DEFINITIONS_LINT_H
#define OSF_DEFINITIONS_LINT_H

#include "lib/definitions/definition.h"

/*
 * Warn of activities that cannot be reached, if `definition` lists initial transitions, and of cycles of automatic
 * ones. It has no faults.
 */
osf_status osf_definition_lint(const osf_definition *definition, osf_report *report);

#endif
