/* The URL factory, against a small server on loopback. */
#include "tests/configuration/fixture.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

static struct {
    int listener;
    int port;
    pthread_t thread;
    _Atomic(const char *) list;       /* the whole answer for workflows.xml */
    _Atomic(const char *) definition; /* and for flows/w 1.xml; NULL to say nothing until there is one */
    _Atomic(const char *) unchanged;  /* a header of the request that earns a 304 */
    atomic_bool endless;
    atomic_int held;
    atomic_int not_modified;
    atomic_int authorized;
} server;

static const char not_found[] = "HTTP/1.0 404 Not Found\r\n\r\n";

static const char *answer_to(const char *request)
{
    server.authorized += strstr(request, "Authorization: Basic YW5uOnMzY3JldA==") != NULL; /* ann:s3cret */
    if (strstr(request, "GET /app/workflows.xml"))
        return server.list;
    if (strstr(request, "GET /app/moved.xml"))
        return "HTTP/1.0 302 Found\r\nLocation: /app/flows/w%201.xml\r\n\r\n";
    if (!strstr(request, "GET /app/flows/w%201.xml"))
        return not_found;
    server.held += !server.definition;
    while (!server.definition)
        sleep_ms(5);
    if (!server.unchanged || !strstr(request, server.unchanged))
        return server.definition;
    server.not_modified++;
    return "HTTP/1.0 304 Not Modified\r\n\r\n";
}

static void *serve(void *unused)
{
    static const char filler[1 << 16];

    for (int client = accept(server.listener, NULL, NULL); client >= 0; client = accept(server.listener, NULL, NULL)) {
        char request[4096] = {0};
        for (size_t size = 0; !strstr(request, "\r\n\r\n") && size < sizeof request - 1; size++)
            if (read(client, request + size, 1) != 1)
                break;
        const char *answer = answer_to(request);
        bool more = server.endless && answer == server.definition;
        send(client, answer, strlen(answer), MSG_NOSIGNAL);
        while (more)
            more = send(client, filler, sizeof filler, MSG_NOSIGNAL) > 0;
        close(client);
    }
    return NULL;
}

static const char *ok(const char *headers, const char *body)
{
    return text_of("HTTP/1.0 200 OK\r\n%s\r\n%s", headers, body);
}

static void list(const char *location)
{
    server.list = ok("", text_of("<workflows><workflow name='w' location='%s'/></workflows>", location));
}

static int start_server(void **state)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;

    memset(&server, 0, sizeof server);
    list("flows/w 1.xml");
    server.definition = ok("", marked("one"));
    server.listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_int_equal(bind(server.listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(getsockname(server.listener, (struct sockaddr *)&address, &size), 0);
    assert_int_equal(listen(server.listener, 8), 0);
    server.port = ntohs(address.sin_port);
    capture_log(OSF_LOG_DEBUG);
    return pthread_create(&server.thread, NULL, serve, NULL);
}

static int stop_server(void **state)
{
    server.definition = not_found;
    shutdown(server.listener, SHUT_RDWR);
    pthread_join(server.thread, NULL);
    return close(server.listener);
}

static osf_configuration *connect_with_timeout(int seconds)
{
    return load_with_factory(
        "url", text_of("<property key='url' value='http://ann:s3cret@127.0.0.1:%d/app/workflows.xml?token=s3cret'/>"
                       "<property key='interval' value='1'/><property key='timeout' value='%d'/>",
                       server.port, seconds));
}

static void requests_are_conditional(void **state)
{
    osf_configuration *configuration = connect_with_timeout(60);

    server.definition = ok("ETag: \"a\"\r\n", marked("one"));
    server.unchanged = "If-None-Match: \"a\"";
    assert_string_equal(mark_of(configuration, "w"), "one");
    assert_int_equal(server.authorized, 2);
    assert_ok(osf_configuration_reload(configuration, &err));
    assert_in_range(server.not_modified, 1, 2);

    server.definition = ok("Last-Modified: Mon, 04 Jan 2027 09:00:00 GMT\r\n", marked("two"));
    server.unchanged = "If-Modified-Since: Mon, 04 Jan 2027 09:00:00 GMT";
    assert_ok(osf_configuration_reload(configuration, &err));
    server.not_modified = 0;
    assert_ok(osf_configuration_reload(configuration, &err));
    assert_int_equal(server.not_modified, 1);
    assert_string_equal(mark_of(configuration, "w"), "two");
    osf_configuration_free(configuration);
}

static void keep_asking_until_held(osf_configuration *configuration, const char *mark)
{
    server.held = 0;
    server.definition = NULL;
    for (int after = 0; after < 10; after += server.held) {
        assert_string_equal(mark_of(configuration, "w"), mark);
        sleep_ms(10);
    }
}

static void a_silent_server_stalls_neither_commands_nor_the_end(void **state)
{
    osf_configuration *configuration = connect_with_timeout(3600);

    assert_string_equal(mark_of(configuration, "w"), "one");
    keep_asking_until_held(configuration, "one");
    server.definition = ok("", marked("two"));
    await_mark(configuration, "w", "two");
    keep_asking_until_held(configuration, "two");
    osf_configuration_free(configuration);
    assert_int_equal(count_logged("cannot load"), 0);
}

static void assert_broken(osf_configuration *configuration, const char *cause)
{
    const char *place = text_of("http://127.0.0.1:%d/app/flows/w%%201.xml", server.port);

    assert_fails(osf_configuration_reload(configuration, &err), OSF_EDEFINITION, text_of("%s: %s", place, cause));
    assert_string_equal(mark_of(configuration, "w"), "one");
}

static void a_failing_server_leaves_the_last_good_version_and_shows_no_secret(void **state)
{
    osf_configuration *configuration = connect_with_timeout(2);
    const char *local = test_write("local.xml", marked("local"));

    assert_string_equal(mark_of(configuration, "w"), "one");
    server.definition = not_found;
    assert_broken(configuration, "the server answers with HTTP status 404");
    server.definition = ok("Content-Length: 9000\r\n", marked("cut"));
    assert_broken(configuration, "cannot fetch it");
    server.definition = text_of("HTTP/1.0 302 Found\r\nLocation: file://%s\r\n\r\n", local);
    assert_broken(configuration, "cannot fetch it: the server redirects to a protocol that is not allowed");
    server.definition = ok("Content-Length: 99999999\r\n", "");
    assert_broken(configuration, "the answer is larger than the limit");
    server.definition = NULL;
    assert_broken(configuration, "cannot fetch it: Timeout");

    server.definition = not_found;
    list(text_of("file://%s", local));
    assert_fails(osf_configuration_reload(configuration, &err), OSF_ECONFIG, "a list from a server may not name");
    osf_configuration_free(configuration);
    assert_int_not_equal(count_logged("127.0.0.1"), 0);
    assert_int_equal(count_logged("s3cret"), 0);
}

static void an_endless_answer_is_cut_off(void **state)
{
    osf_configuration *configuration = connect_with_timeout(60);

    server.endless = true;
    assert_fails(try_newest(configuration, "w", &err), OSF_EDEFINITION, "larger than the limit of 32 MiB");
    osf_configuration_free(configuration);
}

static void a_redirect_is_followed_but_a_name_is_never_a_url(void **state)
{
    osf_configuration *configuration = connect_with_timeout(60);
    const char *url = text_of("http://127.0.0.1:%d/app/moved.xml", server.port);

    list("/app/moved.xml");
    assert_string_equal(mark_of(configuration, "w"), "one");
    assert_fails(try_newest(configuration, url, &err), OSF_ENOTFOUND, "there is no workflow");
    osf_configuration_free(configuration);
}

#define with_server(test) cmocka_unit_test_setup_teardown(test, start_server, stop_server)

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_server(requests_are_conditional),
        with_server(a_silent_server_stalls_neither_commands_nor_the_end),
        with_server(a_failing_server_leaves_the_last_good_version_and_shows_no_secret),
        with_server(an_endless_answer_is_cut_off),
        with_server(a_redirect_is_followed_but_a_name_is_never_a_url),
    };

    setenv("no_proxy", "127.0.0.1", 1);
    return cmocka_run_group_tests_name("http", tests, NULL, NULL);
}
