/* Mail against aiosmtpd, and webhooks against a small server, both on loopback. */
#include "lib/jobs/mail.h"
#include "lib/kernel/configuration.h"
#include "tests/jobs/fixture.h"
#include "tests/program/shell.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define FROM_INPUT(name) ARG(name, "${" name "}")
#define SEND \
    CALL("SendEmail", FROM_INPUT("to") FROM_INPUT("cc") FROM_INPUT("bcc") FROM_INPUT("subject") FROM_INPUT("message") \
                          FROM_INPUT("html") ARG("to-users", "${users}") ARG("to-groups", "${groups}"))

static struct {
    pid_t process;
    const char *port;
} servers[2]; /* without STARTTLS, and with it */

static int listen_on_loopback(struct sockaddr_in *address)
{
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    socklen_t size = sizeof *address;

    *address = (struct sockaddr_in){.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    assert_int_equal(bind(listener, (struct sockaddr *)address, size), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)address, &size), 0);
    assert_int_equal(listen(listener, 8), 0);
    return listener;
}

static bool answers(const struct sockaddr_in *address)
{
    int probe = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    bool connected = connect(probe, (const struct sockaddr *)address, sizeof *address) == 0;

    close(probe);
    return connected;
}

static void start_server(size_t index, const char *options)
{
    struct sockaddr_in address;

    close(listen_on_loopback(&address));
    servers[index].port = FORMAT("%d", ntohs(address.sin_port));

    const char *script = FORMAT("export PYTHONPATH=\"$OSFLOW_SOURCE_DIR/tests/jobs\" PYTHONDONTWRITEBYTECODE=1\n"
                                "exec aiosmtpd -n -l 127.0.0.1:%s %s -c mail_server.Handler 2>>server.log",
                                servers[index].port, options);
    if ((servers[index].process = fork()) == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execl("/bin/sh", "sh", "-c", script, NULL);
        _exit(1);
    }
    while (!answers(&address)) {
        assert_int_equal(waitpid(servers[index].process, NULL, WNOHANG), 0);
        usleep(20000);
    }
}

static int start_servers(void **state)
{
    shell_start_empty(state);
    shell_run(0, "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem "
                 "-subj /CN=mail -addext subjectAltName=IP:127.0.0.1");
    start_server(0, "");
    start_server(1, "--tlscert cert.pem --tlskey key.pem --no-requiretls");
    return 0;
}

static int stop_servers(void **state)
{
    for (size_t i = 0; i < OSF_COUNT(servers); i++)
        if (servers[i].process > 0 && kill(servers[i].process, SIGKILL) == 0)
            waitpid(servers[i].process, NULL, 0);
    return 0;
}

#define use_server(index, ...) \
    assert_ok(osf_configuration_set_mail( \
        engine.configuration, \
        LIST("host", "127.0.0.1", "port", servers[index].port, "from", "Flow <flow@example.org>", __VA_ARGS__), &err))

static osf_id send_mail(const char *inputs)
{
    osf_id id;

    unlink("mail.txt");
    define(JOBS(SEND, COUNT));
    assert_ok(osf_workflow_initialize(as("ann"), "w", 1, with(inputs), &id, &err));
    return id;
}

static const char *received(void)
{
    return shell_output("cat mail.txt");
}

static void a_reminder_goes_to_those_who_can_act_and_have_an_address(void **state)
{
    osf_substitute period = {.substitute = "cy", .until = engine.now + 1};

    use_server(0, "timeout", "20");
    unlink("mail.txt");

    osf_id id = start(WORKFLOW(INITIAL(ACTION(1, "", TO_OWNER(1, "bo"))) STEPS(STEP(1, ACTION(2, "", TO(1))))));
    assert_ok(osf_workflow_remind(as(NULL), id, NULL, &err));
    assert_runs(0, 0, 0);
    assert_ok(osf_identity_add_user(engine.configuration, &(osf_user){"bo", .email = "bo@example.org"}, &err));
    assert_ok(osf_identity_add_user(engine.configuration, &(osf_user){"cy", .email = "cy@example.org"}, &err));
    assert_ok(osf_workflow_set_substitute(as("bo"), &period, NULL, &err));
    assert_ok(osf_workflow_remind(as("ann"), id, NULL, &err));
    assert_runs(0, 1, 0);
    assert_contains(received(), "> bo@example.org cy@example.org\n");
    assert_contains(received(), "Subject: Reminder: s1 (w 1)\n");
}

static void text_arrives_exactly_and_adds_no_header(void **state)
{
    use_server(0, "timeout", "20");

    osf_id id = send_mail("{'to':'a@example.org b@example.org; \\u0022Lee, 李\\u0022 <c@example.org>',"
                          "'cc':'Di <d@example.org>, a@example.org', 'bcc':'e@example.org',"
                          "'subject':'请假申请请假申请请假申请请假申请 😀\\r\\nBcc: f@example.org',"
                          "'message':'第一行\\n.\\r\\nQUIT ${x}', 'html':'<b>é</b>'}");
    assert_int_not_equal(access("mail.txt", F_OK), 0);
    assert_does("ann", id, 3);
    assert_runs(0, 1, 0);
    assert_string_equal(received(),
                        "flow@example.org > a@example.org b@example.org c@example.org d@example.org e@example.org\n"
                        "ascii=True tls=False\n"
                        "Date: Fri, 15 Jan 2027 08:00:00 +0000\n"
                        "Message-ID: <osflow.1.1.1800000000000@example.org>\n"
                        "From: Flow <flow@example.org>\n"
                        "To: a@example.org, b@example.org, \"Lee, 李\" <c@example.org>\n"
                        "Cc: Di <d@example.org>\n"
                        "Subject: 请假申请请假申请请假申请请假申请 😀  Bcc: f@example.org\n"
                        "Auto-Submitted: auto-generated\n"
                        "MIME-Version: 1.0\n"
                        "Content-Type: multipart/alternative; boundary=\"=_part\"\n"
                        "text/plain=[第一行\r\n.\r\nQUIT ${x}]\n"
                        "text/html=[<b>é</b>]\n");
    assert_runs(3600000, 0, 0);
}

static void users_and_groups_are_looked_up_when_it_is_sent(void **state)
{
    osf_configuration *configuration = engine.configuration;

    use_server(0, "timeout", "20");

    osf_id id = send_mail("{'users':'bo', 'groups':'hr', 'subject':'plain\\nX-Added: 1'}");
    assert_runs(0, 0, 1);
    assert_contains(only_job(id)->error, "\"bo\" has no mail address");
    assert_ok(osf_identity_add_user(configuration, &(osf_user){.name = "bo", .email = "bo@example.org"}, &err));
    assert_ok(osf_identity_add_user(configuration, &(osf_user){.name = "cy", .email = "cy@example.org"}, &err));
    assert_ok(osf_identity_add_user(configuration, &(osf_user){.name = "di"}, &err));
    assert_ok(osf_identity_add_group(configuration, "hr", &err));
    for (const char *const *user = LIST("bo", "cy", "di"); *user; user++)
        assert_ok(osf_identity_add_member(configuration, "hr", *user, &err));
    assert_ok(osf_workflow_retry_job(as(NULL), id, only_job(id)->id, NULL, &err));
    assert_runs(0, 1, 0);
    assert_contains(received(), "> bo@example.org cy@example.org\n");
    assert_contains(received(), "\nSubject: plain X-Added: 1\n");
}

static void only_a_final_refusal_parks_at_once(void **state)
{
    osf_id unconfigured = send_mail("{'to':'a@example.org'}");

    assert_runs(0, 0, 1);
    assert_contains(only_job(unconfigured)->error, "no <mail>");
    use_server(0, "timeout", "20");

    osf_id busy = send_mail("{'to':'busy@example.org'}");
    osf_id gone = send_mail("{'to':'gone@example.org'}");
    assert_runs(10000, 1, 2);
    assert_false(only_job(busy)->parked);
    assert_true(only_job(gone)->parked);
    assert_contains(only_job(gone)->error, "550");
}

static void tls_is_required_and_verified(void **state)
{
    osf_id id = send_mail("{'to':'a@example.org'}");

    use_server(0, "tls", "starttls");
    assert_runs(0, 0, 1);
    assert_contains(only_job(id)->error, "STARTTLS");
    use_server(1, "tls", "starttls");
    assert_runs(10000, 0, 1);
    assert_contains(only_job(id)->error, "certificate");
    use_server(1, "tls", "starttls", "tls-ca", "cert.pem");
    assert_runs(20000, 1, 0);
    assert_contains(received(), "tls=True");
}

/* Nothing is sent here. */
static void settings_are_read_and_checked(void **state)
{
    osf_configuration *loaded;

    test_write("workflows.xml", "<workflows/>");
    assert_ok(osf_configuration_load(
        test_write("osworkflow.xml",
                   "<osworkflow><persistence class='memory'/>"
                   "<mail-template name='due' to-users='${owner}'><text> Hello </text></mail-template>"
                   "<mail><property key='host' value='mail.invalid'/></mail></osworkflow>"),
        &loaded, &err));
    assert_string_equal(loaded->engine.mail->server.url, "smtp://mail.invalid:587");
    assert_true(loaded->engine.mail->server.needs_tls);
    assert_string_equal(osf_mail_template(&loaded->engine, "due")->to.users, "${owner}");
    assert_string_equal(osf_mail_template(&loaded->engine, "due")->text, "Hello");
    assert_null(osf_mail_template(&loaded->engine, "other"));
    assert_fails(osf_configuration_add_mail_template(loaded, "due", NULL, &err), OSF_ECONFIG, "already");
    assert_fails(osf_configuration_set_mail(loaded, LIST("host", "localhost:25"), &err), OSF_ECONFIG, "without a port");
    assert_fails(osf_configuration_set_mail(loaded, LIST("host", "::1", "from", "flow"), &err), OSF_ECONFIG, "address");
    assert_fails(osf_configuration_set_mail(loaded, LIST("host", "::1", "user", "u"), &err), OSF_ECONFIG, "together");
    assert_fails(osf_configuration_add_webhook(loaded, "h", LIST("url", "hr.invalid"), &err), OSF_ECONFIG, "https://");
    osf_configuration_free(loaded);
}

static char posts[3][2048];

static void read_post(int client, size_t i)
{
    memset(posts[i], 0, sizeof posts[i]);
    for (size_t size = 0; size < sizeof posts[i] - 1 && !strstr(posts[i], "}}"); size++)
        if (read(client, posts[i] + size, 1) != 1)
            break;
}

/* Refuse one request and accept the next. */
static void *serve_posts(void *listener)
{
    static const char *const replies[] = {"HTTP/1.0 503 Later\r\n\r\n", "HTTP/1.0 200 OK\r\n\r\nthanks"};

    for (size_t i = 0; i < OSF_COUNT(replies); i++) {
        int client = accept(*(int *)listener, NULL, NULL);
        read_post(client, i);
        send(client, replies[i], strlen(replies[i]), MSG_NOSIGNAL);
        close(client);
    }
    return NULL;
}

/* Accept two requests on one connection, and hang up unasked. Then accept one on another. */
static void *serve_kept_connection(void *listener)
{
    static const char reply[] = "HTTP/1.1 204 No Content\r\n\r\n";

    for (size_t count = 2; count > 0; count--) {
        int client = accept(*(int *)listener, NULL, NULL);
        for (size_t i = 0; i < count; i++) {
            read_post(client, count == 2 ? i : 2);
            send(client, reply, strlen(reply), MSG_NOSIGNAL);
        }
        close(client);
    }
    return NULL;
}

static void a_webhook_is_repeated_with_the_same_id(void **state)
{
    struct sockaddr_in address;
    int listener = listen_on_loopback(&address);
    const char *url = FORMAT("http://127.0.0.1:%d/leave", ntohs(address.sin_port));
    pthread_t thread;

    assert_int_equal(pthread_create(&thread, NULL, serve_posts, &listener), 0);
    assert_ok(
        osf_configuration_add_webhook(engine.configuration, "hr", LIST("url", url, "authorization", "Bearer t"), &err));

    osf_id id = start(JOBS(CALL("CallWebhook", ARG("webhook", "hr") ARG("note", "\"假\"")), COUNT));
    assert_runs(0, 0, 1);
    assert_contains(only_job(id)->error, "HTTP status 503");
    assert_runs(10000, 1, 0);
    pthread_join(thread, NULL);
    close(listener);
    assert_string_equal(posts[0], posts[1]);
    assert_contains(posts[0], "POST /leave ");
    assert_contains(posts[0], "Idempotency-Key: 1.1.1800000000000\r\nAuthorization: Bearer t\r\n");
    assert_contains(posts[0], "\r\n\r\n{\"id\":\"1.1.1800000000000\",\"webhook\":\"hr\","
                              "\"time\":\"2027-01-15T08:00:00.000Z\",\"instance\":1,\"workflow\":\"w\","
                              "\"business-key\":null,\"caller\":\"ann\",\"data\":{\"note\":\"\\\"假\\\"\"}}");
}

static void webhooks_share_a_connection_but_no_password(void **state)
{
    struct sockaddr_in address;
    int listener = listen_on_loopback(&address);
    const char *url = FORMAT("http://127.0.0.1:%d/", ntohs(address.sin_port));
    pthread_t thread;

    assert_int_equal(pthread_create(&thread, NULL, serve_kept_connection, &listener), 0);
    assert_ok(osf_configuration_add_webhook(engine.configuration, "hr", LIST("url", url, "user", "u", "password", "p"),
                                            &err));
    assert_ok(osf_configuration_add_webhook(engine.configuration, "open", LIST("url", url, "timeout", "5"), &err));
    start(JOBS(CALL("CallWebhook", ARG("webhook", "hr")) CALL("CallWebhook", ARG("webhook", "open"))
                   CALL("CallWebhook", ARG("webhook", "hr")),
               COUNT));
    assert_runs(0, 3, 0);
    pthread_join(thread, NULL);
    close(listener);
    assert_contains(posts[0], "Authorization: Basic dTpw\r\n");
    assert_contains(posts[1], "\"webhook\":\"open\"");
    assert_null(strstr(posts[1], "Authorization"));
    assert_contains(posts[2], "Authorization: Basic dTpw\r\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ENGINE_TEST(a_reminder_goes_to_those_who_can_act_and_have_an_address),
        ENGINE_TEST(text_arrives_exactly_and_adds_no_header),
        ENGINE_TEST(users_and_groups_are_looked_up_when_it_is_sent),
        ENGINE_TEST(only_a_final_refusal_parks_at_once),
        ENGINE_TEST(tls_is_required_and_verified),
        ENGINE_TEST(settings_are_read_and_checked),
        ENGINE_TEST(a_webhook_is_repeated_with_the_same_id),
        ENGINE_TEST(webhooks_share_a_connection_but_no_password),
    };

    return cmocka_run_group_tests(tests, start_servers, stop_servers);
}
