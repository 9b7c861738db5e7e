/* Random requests that mostly make sense for the instances there are. Nothing here needs cmocka. */
#ifndef OSF_TESTS_WALK_H
#define OSF_TESTS_WALK_H

#include <osflow/osflow.h>
#include <osflow/sys/support.h>

typedef struct walk {
    osf_configuration *configuration;
    osf_arena *arena;
    unsigned random;       /* the state of rand_r() */
    osf_time now;          /* what the clock says; each step moves it on */
    osf_id first, last;    /* the instances to act on */
    osf_buffer transcript; /* each request and its reply, a line each */
    osf_status status;     /* of the last request */
    int changes;           /* how many steps succeeded */
} walk;

/* A walk on `configuration`, whose clock it sets. It must stay in place while that is used. */
void walk_begin(walk *self, osf_configuration *configuration, osf_arena *arena, unsigned seed);

/* Send a request, in which ' stands for ". Aborts if the reply is no JSON object. */
const osf_map *walk_ask(walk *self, const char *format, ...) OSF_PRINTF(2, 3);

/* Start an instance, and act from now on on it and on its sub-processes. False if that is refused. */
bool walk_start(walk *self, const char *workflow);

/* Look at an instance and try one change to it. */
void walk_step(walk *self);

/* Read all that there is to read of an instance. */
void walk_view(walk *self, osf_id id);

#endif
