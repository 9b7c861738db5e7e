/* What approval applications ask for, in every language. Each change is one command, and is kept in the history. */
#ifndef OSFLOW_APPROVAL_H
#define OSFLOW_APPROVAL_H

#include <osflow/task.h>
#include <osflow/workflow.h>

/* Returning, withdrawing and cancelling. */

/* Signers. */

/* Handing work to other people. */

/* Migration. */

#endif
