/* A disk that is full or fails, a file that is read-only, and servers that are down, mute or demoted. */
#include "tests/stores/fixture.h"
#include "tests/support/descriptors.h"
#include "tests/support/engine.h"
#include "tests/support/mariadb.h"
#include "tests/support/proxy.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROOM = 256 * 1024, COMMANDS_MAX = 1000, NOBODY = 65534 };

static bool syncs_fail;

/* Takes the place of the C library's, for SQLite too. */
__attribute__((visibility("default"))) int fdatasync(int fildes)
{
    if (!syncs_fail)
        return (int)syscall(SYS_fdatasync, fildes);
    errno = EIO;
    return -1;
}

static void use_store(const char *class_name, const char *const *properties)
{
    engine.store = class_name;
    engine.properties = properties;
    engine.configuration = engine_another();
}

static const char *use_sqlite_in(const char *directory)
{
    const char *path = osf_arena_format(test_arena(), "%s/osflow.db", directory);

    use_store("sqlite", test_store_with((const char *const[]){NULL}, "path", path));
    return path;
}

static const char *make_directory(const char *name)
{
    assert_int_equal(mkdir(test_path(name), 0755), 0);
    return test_path(name);
}

static void assert_holds(osf_id id, int commands)
{
    assert_int_equal(snapshot_of(id)->history.count, commands);
    assert_int_equal(osf_map_get(snapshot_of(id)->variables, "n").as.integer, commands);
    assert_ok(osf_store_verify(engine.configuration, NULL, NULL, &err));
}

static void check_running_out(osf_id id, void (*make_room)(void), const char *cause)
{
    osf_error *error = NULL;
    osf_status status = OSF_OK;
    int done = 0;

    while (done < COMMANDS_MAX && (status = osf_workflow_do_action(as("bo"), id, 2, NULL, &error)) == OSF_OK)
        done++;

    osf_entry *entry = NULL;
    osf_status reading = osf_workflow_entry(as("bo"), id, &entry, NULL);
    make_room();
    test_check_outcome(status, error, OSF_ESTORE, cause, __FILE__, __LINE__);
    assert_int_equal(reading, OSF_OK);
    assert_int_equal(((const osf_entry *)kept(entry))->revision, done + 1);
    assert_does("bo", id, 2);
    engine.configuration = engine_another();
    assert_holds(id, done + 1);
}

static void enlarge_disk(void)
{
    assert_int_equal(mount(NULL, test_path("disk"), NULL, MS_REMOUNT, "size=8m"), 0);
}

static void a_full_disk_refuses_commands_until_there_is_room(void **state)
{
    const char *disk = make_directory("disk");

    /* The mount is this process's alone. It takes root; the next test does not. */
    if (unshare(CLONE_NEWNS) != 0 || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) != 0 ||
        mount("tmpfs", disk, "tmpfs", 0, "size=256k") != 0)
        skip();
    use_sqlite_in(disk);
    check_running_out(start(LOOP(PRE(COUNT))), enlarge_disk, "osflow.db: SQLite: database or disk is full");
    assert_int_equal(umount2(disk, MNT_DETACH), 0);
}

static struct rlimit usual_limit;

static void lift_limit(void)
{
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual_limit), 0);
}

static void a_file_that_cannot_grow_refuses_commands_until_it_can(void **state)
{
    use_sqlite_in(make_directory("limited"));
    osf_id id = start(LOOP(PRE(COUNT)));

    assert_ptr_not_equal(signal(SIGXFSZ, SIG_IGN), SIG_ERR);
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual_limit), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ROOM, usual_limit.rlim_max}), 0);
    check_running_out(id, lift_limit, "osflow.db: SQLite: disk I/O error");
}

/* The commit is in the log by then, and recovery after a crash would find it. */
static void a_sync_that_fails_leaves_the_outcome_unknown(void **state)
{
    use_sqlite_in(make_directory("failing"));
    osf_id id = start(LOOP(PRE(COUNT)));
    osf_inputs *keyed = with("{}");
    osf_error *error = NULL;

    osf_inputs_set_idempotency_key(keyed, "k");
    syncs_fail = true;
    osf_status status = osf_workflow_do_action(as("bo"), id, 2, keyed, &error);
    syncs_fail = false;
    test_check_outcome(status, error, OSF_EUNKNOWN, "may have happened", __FILE__, __LINE__);
    assert_ok(osf_workflow_do_action(as("bo"), id, 2, keyed, &err));
    assert_holds(id, 1);
}

static bool read_but_fail_to_write(int index, void *id)
{
    osf_error *error = NULL;
    osf_entry *entry;

    /* Root may write to any file. */
    return (geteuid() != 0 || seteuid(NOBODY) == 0) &&
           osf_workflow_entry(as("bo"), *(osf_id *)id, &entry, NULL) == OSF_OK &&
           osf_workflow_do_action(as("bo"), *(osf_id *)id, 2, NULL, &error) == OSF_ESTORE &&
           strstr(osf_error_message(error), "osflow.db: SQLite: attempt to write a readonly database");
}

static void a_read_only_file_can_be_read_and_refuses_commands(void **state)
{
    const char *directory = make_directory("archive");
    const char *path = use_sqlite_in(directory);
    osf_id id = start(LOOP(PRE(COUNT)));

    assert_does("bo", id, 2);
    engine_stop(state);
    use_sqlite_in(directory);
    assert_int_equal(chmod(test_directory(), 0711) | chmod(directory, 0777) | chmod(path, 0444), 0);
    in_processes(1, read_but_fail_to_write, &id);
    assert_holds(id, 1);
}

static void a_program_starts_while_its_server_is_down(void **state)
{
    const char *const *properties = test_store_properties("mysql");
    const char *list = test_write("workflows.xml", "<workflows><workflow name='w' type='resource' location='w.xml'/>"
                                                   "</workflows>");
    osf_id id;

    test_write("w.xml", LOOP(PRE(COUNT)));
    test_mariadb_kill();
    use_store("mysql", properties);
    assert_ok(
        osf_configuration_add_factory(engine.configuration, "xml", (const char *[]){"resource", list, NULL}, &err));
    assert_fails(osf_workflow_initialize(as("ann"), "w", 1, NULL, &id, &err), OSF_EBUSY, "cannot reach");
    test_mariadb_start(NULL);
    id = start(NULL);
    assert_does("bo", id, 2);
    assert_holds(id, 1);
}

static void a_commit_to_a_frozen_server_ends_and_can_be_repeated_at_its_revision(void **state)
{
    use_store("mysql", test_store_with(test_store_properties("mysql"), "timeout", "1"));
    osf_id id = start(LOOP(PRE(COUNT)));
    osf_inputs *as_started = with("{}");
    pid_t server = test_mariadb_pid();

    osf_inputs_set_revision(as_started, 1);
    assert_int_equal(kill(server, SIGSTOP), 0);
    assert_int_equal(waitpid(server, NULL, WUNTRACED), server);
    osf_status status = osf_workflow_do_action(as("bo"), id, 2, as_started, NULL);
    assert_int_equal(kill(server, SIGCONT), 0);
    assert_int_equal(status, OSF_EUNKNOWN);
    status = osf_workflow_do_action(as("bo"), id, 2, as_started, NULL);
    assert_true(status == OSF_OK || status == OSF_ECONFLICT);
    assert_holds(id, 1);
}

static void a_list_of_hosts_is_checked(void **state)
{
    static const char *const bad[] = {"", "a,", "a b", "a;b", "a:", "a:0", "a:65536", "a:x", ":1", "[::1", "[::1]1"};
    const char *const *usual = test_store_properties("mysql");
    osf_store *store;

    for (size_t i = 0; i < OSF_COUNT(bad); i++)
        assert_fails(try_open("mysql", test_store_with(usual, "host", bad[i]), &store, &err), OSF_ECONFIG, "NAME:PORT");
    assert_fails(try_open("mysql", test_store_with(usual, "host", "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q"), &store, &err),
                 OSF_ECONFIG, "16 hosts");
    close_store(open_store("mysql", test_store_with(usual, "host", " a ,\n b:1, ::1, [::1], [::1]:2 ")));
}

/* The second host is the server itself. */
static const char *const *behind(const test_proxy *first)
{
    const char *hosts = osf_arena_format(test_arena(), "127.0.0.1:%s, 127.0.0.1", first->port);

    return test_store_with(test_store_with(test_store_properties("mysql"), "host", hosts), "timeout", "1");
}

static void a_host_that_never_answers_is_passed_over(void **state)
{
    test_proxy mute = {0};

    test_proxy_open(&mute, test_mariadb_port());
    use_store("mysql", behind(&mute));
    osf_id id = start(LOOP(PRE(COUNT)));
    assert_does("bo", id, 2);
    assert_holds(id, 1);
    close(mute.listener);
}

static test_cut cut_when_told(test_proxy *self)
{
    return atomic_exchange((atomic_bool *)self->data, false) ? CUT_REPLY : CUT_NOTHING;
}

static void the_next_host_tells_what_became_of_a_commit(void **state)
{
    atomic_bool cuts = false;
    test_proxy first = {.choose = cut_when_told, .after_cut = test_proxy_refuse, .data = &cuts};

    test_proxy_open(&first, test_mariadb_port());
    test_proxy_start(&first);
    use_store("mysql", behind(&first));
    osf_id id = start(LOOP(PRE(COUNT)));
    cuts = true;
    assert_does("bo", id, 2);
    assert_false(cuts);
    assert_holds(id, 1);
    test_proxy_close(&first);

    use_store("mysql", test_store_with(engine.properties, "password", "wrong"));
    assert_refuses("bo", id, 2, OSF_ESTORE, "\"password\"");
}

static void read_only_hosts_are_left_until_one_is_promoted(void **state)
{
    const char *const *twice = test_store_with(test_store_properties("mysql"), "host", "127.0.0.1,127.0.0.1");

    test_mariadb_run("CREATE USER plain@'127.0.0.1' IDENTIFIED BY 'p'");
    test_mariadb_run("GRANT CREATE,SELECT,INSERT,UPDATE,DELETE ON *.* TO plain@'127.0.0.1'");
    use_store("mysql", test_store_with(test_store_with(twice, "user", "plain"), "password", "p"));
    osf_id id = start(LOOP(PRE(COUNT)));
    test_mariadb_run("SET GLOBAL read_only=1");
    assert_refuses("bo", id, 2, OSF_EBUSY, "the MySQL server is read-only");
    test_mariadb_run("SET GLOBAL read_only=0");
    assert_does("bo", id, 2);
    assert_holds(id, 1);
}

#define TEST(test) cmocka_unit_test_teardown(test, engine_stop)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_full_disk_refuses_commands_until_there_is_room),
        TEST(a_file_that_cannot_grow_refuses_commands_until_it_can),
        TEST(a_sync_that_fails_leaves_the_outcome_unknown),
        TEST(a_read_only_file_can_be_read_and_refuses_commands),
        TEST(a_program_starts_while_its_server_is_down),
        TEST(a_commit_to_a_frozen_server_ends_and_can_be_repeated_at_its_revision),
        TEST(a_list_of_hosts_is_checked),
        TEST(a_host_that_never_answers_is_passed_over),
        TEST(the_next_host_tells_what_became_of_a_commit),
        TEST(read_only_hosts_are_left_until_one_is_promoted),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
