/* A relay on loopback in front of a test's database server, which can cut a connection at its COMMIT. */
#ifndef OSF_TESTS_PROXY_H
#define OSF_TESTS_PROXY_H

#include <pthread.h>
#include <stdatomic.h>

typedef enum test_cut {
    CUT_NOTHING,
    CUT_REQUEST,  /* the server never gets the COMMIT */
    CUT_AND_HOLD, /* it gets it some milliseconds after the client has lost the connection */
    CUT_MIDWAY,   /* it is at work on it when the client loses the connection */
    CUT_REPLY,    /* it has finished */
    CUT_KINDS
} test_cut;

typedef struct test_proxy test_proxy;

struct test_proxy {
    /* Each is optional, and runs on the thread of the connection. */
    test_cut (*choose)(test_proxy *self); /* at each COMMIT */
    void (*after_cut)(test_proxy *self);  /* for CUT_REQUEST and CUT_REPLY, before the client notices */
    void *data;

    const char *port; /* on 127.0.0.1, in digits */
    int listener;
    int server_port;
    atomic_int connections;
    pthread_t thread;
};

/* Listen. Until test_proxy_start() it is a server that accepts connections and never answers. */
void test_proxy_open(test_proxy *self, const char *server_port);
void test_proxy_start(test_proxy *self);

/* Refuse new connections from now on. Any thread. */
void test_proxy_refuse(test_proxy *self);

/* End one that was started, once its clients have hung up. */
void test_proxy_close(test_proxy *self);

#endif
