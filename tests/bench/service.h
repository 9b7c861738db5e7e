/* `osflow serve` on a fresh store, and a client that takes little of the processor. Run in the build directory. */
#ifndef OSF_BENCH_SERVICE_H
#define OSF_BENCH_SERVICE_H

#include "tests/bench/bench.h"

#include <sys/types.h>

typedef struct bench_service {
    const char *configuration; /* its file */
    pid_t process;
    uint16_t port;
} bench_service;

/* Write a configuration whose workflow "leave" is `descriptor`. */
bench_service service_prepare(const char *store, const char *descriptor);

/* Run the program with these arguments, which end with NULL, and give a text member of its reply, or NULL. */
const char *service_command(const bench_service *service, const char *member, const char *const *arguments);

void service_start(bench_service *service);
void service_stop(bench_service *service);

/* POST `body` to `path` below /api, or GET if it is NULL. The reply lasts until the thread's next request. */
const char *service_request(const bench_service *service, const char *token, const char *path, const char *body);

#endif
