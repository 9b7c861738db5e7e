#include "tests/configuration/fixture.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 4, LINES = 500 };

static void *chatter(void *category)
{
    for (int i = 0; i < LINES; i++) {
        osf_log(category, OSF_LOG_ERROR, "line %d", i);
        osf_log(category, OSF_LOG_DEBUG, "detail %d", i);
    }
    return NULL;
}

/* log4c reads its settings once, so each try needs a process. Returns the number of lines that it printed. */
static int lines_printed_by_child(void)
{
    static const char *const categories[THREADS] = {"osflow.a", "osflow.b", "osflow.a", "osflow.c.d"};
    const char *output = test_write("output", "");
    int status;

    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        pthread_t threads[THREADS];
        int file = open(output, O_WRONLY | O_APPEND);
        if (dup2(file, 1) < 0 || dup2(file, 2) < 0 || chdir(test_directory()) != 0 || setenv("HOME", ".", 1) != 0 ||
            setenv("LOG4C_RCPATH", "none", 1) != 0)
            _exit(1);
        osf_set_log(NULL, OSF_LOG_ERROR, NULL);
        for (size_t i = 0; i < THREADS; i++)
            pthread_create(&threads[i], NULL, chatter, (void *)categories[i]);
        for (size_t i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
        fflush(NULL);
        _exit(0);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);

    FILE *file = fopen(output, "re");
    int lines = 0;
    for (int c = getc(file); c != EOF; c = getc(file))
        lines += c == '\n';
    fclose(file);
    return lines;
}

static void nothing_is_printed_until_log4crc_asks(void **state)
{
    assert_int_equal(lines_printed_by_child(), 0);
    test_write("log4crc", "<?xml version=\"1.0\"?><log4c version=\"1.2.4\">"
                          "<category name=\"osflow\" priority=\"info\" appender=\"stderr\"/>"
                          "<appender name=\"stderr\" type=\"stream\" layout=\"basic\"/>"
                          "<layout name=\"basic\" type=\"basic\"/></log4c>");
    assert_int_equal(lines_printed_by_child(), THREADS * LINES);
}

static void a_log4crc_that_log4c_cannot_bear_does_not_end_the_process(void **state)
{
    test_write("log4crc", "<!-- first --><log4c></log4c>");
    assert_int_equal(lines_printed_by_child(), 0);
    test_write("log4crc", "<log4c></log4c><!-- last -->");
    assert_int_equal(lines_printed_by_child(), 0);
}

static void a_hook_gets_its_level_and_above(void **state)
{
    capture_log(OSF_LOG_WARNING);
    osf_log("osflow.x", OSF_LOG_ERROR, "first");
    osf_log("osflow.x", OSF_LOG_WARNING, "second");
    osf_log("osflow.x", OSF_LOG_INFO, "third");
    assert_int_equal(count_logged("osflow.x: first\nosflow.x: second\n"), 1);
    assert_int_equal(count_logged("third"), 0);
}

static void text_cannot_forge_a_line(void **state)
{
    capture_log(OSF_LOG_DEBUG);
    osf_log("osflow", OSF_LOG_INFO, "%s", "请\r\nERROR %n\x1b[2J\xC2\x85\xE2\x80\xA8");
    osf_log("osflow", OSF_LOG_INFO, "%s", "bad \x9B");
    assert_int_equal(count_logged("请\\x0d\\nERROR %n\\x1b[2J\\xc2\\x85\\xe2\\x80\\xa8\n"), 1);
    assert_int_equal(count_logged("bad \\x9b\n"), 1);
}

static void a_long_message_is_cut_between_characters(void **state)
{
    osf_buffer text = {.arena = test_arena()};

    for (int i = 0; i < 1000; i++)
        osf_buffer_text(&text, "假");
    capture_log(OSF_LOG_DEBUG);
    osf_log("osflow", OSF_LOG_INFO, "%s", osf_buffer_finish(&text));
    assert_int_equal(count_logged("假假...\n"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_is_printed_until_log4crc_asks),
        cmocka_unit_test(a_log4crc_that_log4c_cannot_bear_does_not_end_the_process),
        cmocka_unit_test(a_hook_gets_its_level_and_above),
        cmocka_unit_test(text_cannot_forge_a_line),
        cmocka_unit_test(a_long_message_is_cut_between_characters),
    };

    return cmocka_run_group_tests_name("log", tests, NULL, NULL);
}
