/* The commands of a load, and the record of what became of each. */
#ifndef OSF_TESTS_LEDGER_H
#define OSF_TESTS_LEDGER_H

#include "tests/soak/load.h"

#include <stdatomic.h>

enum { LEDGER_SIZE = 1 << 21 };

typedef enum ticket_kind { START_REQUEST, START_JOB, NOTE, APPROVE } ticket_kind;
typedef enum ticket_state { UNUSED, SENT, ACKNOWLEDGED, REFUSED, UNKNOWN } ticket_state;

/* One command. Its number goes into the store with it, and is its idempotency key if it is odd. */
typedef struct ticket {
    ticket_kind kind;
    osf_id instance;
    _Atomic ticket_state state;
    atomic_int job_runs;
    int copies; /* that the audit found */
} ticket;

/* In shared memory. */
typedef struct ledger {
    atomic_int count;
    atomic_int surprises; /* errors that no disturbance excuses */
    ticket tickets[LEDGER_SIZE];
} ledger;

/* Give a configuration the workflows and their handlers. */
osf_status ledger_equip(ledger *book, osf_configuration *configuration, osf_error **err);

/* Do the command of a ticket, and write down the answer. Any thread. */
ticket_state ledger_send(ledger *book, osf_configuration *configuration, int number);

/* Count the tickets, and repeat those with a key whose outcome is open. These two use `engine`. */
void ledger_settle(ledger *book, load_counts *counts);

/* Compare every instance with the tickets. */
void ledger_audit(ledger *book, load_counts *counts);

#endif
