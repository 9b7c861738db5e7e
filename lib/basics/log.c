#include "lib/basics/arena.h"
#include "lib/basics/file.h"
#include "lib/basics/text.h"

#include <log4c.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_MESSAGE = 2000, LONGEST_ESCAPE = 4, REMEMBERED_CATEGORIES = 64, NO_HOOK = -1 };

/* Guards the hook, and every call into log4c, whose categories and appenders are not safe among threads. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static osf_log_fn hook;
static void *hook_data;

/* These are read without the lock, so that a message that nobody wants costs next to nothing. */
static atomic_int hook_level = NO_HOOK;
static _Atomic(log4c_category_t *) categories[REMEMBERED_CATEGORIES];

static const int priorities[] = {LOG4C_PRIORITY_ERROR, LOG4C_PRIORITY_WARN, LOG4C_PRIORITY_INFO, LOG4C_PRIORITY_DEBUG};

void osf_set_log(osf_log_fn log, osf_log_level level, void *data)
{
    pthread_mutex_lock(&lock);
    hook = log;
    hook_data = data;
    hook_level = log ? (int)level : NO_HOOK;
    pthread_mutex_unlock(&lock);
}

/* log4c 1.2.4 aborts the process on a comment outside the root element of any file that it reads. */
static bool would_abort(const char *directory, const char *name)
{
    osf_arena scratch = {0};
    const char *path = osf_arena_format(&scratch, "%s/%s", directory, name);
    osf_span text;
    bool fatal = false;

    if (path && osf_file_read(&scratch, path, OSF_ECONFIG, &text, NULL) == OSF_OK) {
        const char *comment = strstr(text.data, "<!--");
        const char *start = strstr(text.data, "<log4c");
        const char *end = strstr(text.data, "</log4c>");
        fatal = comment && (!start || comment < start || (end && strstr(end, "<!--")));
    }
    osf_arena_release(&scratch);
    return fatal;
}

/* This does nothing if the host came first. It is never undone, because the host may still log. */
static void start_log4c(void)
{
    const char *system = getenv("LOG4C_RCPATH");
    const char *home = getenv("HOME");

    if (!would_abort(system ? system : "/etc", "log4crc") && !would_abort(home ? home : "", ".log4crc") &&
        !would_abort(".", "log4crc"))
        log4c_init();
}

static log4c_category_t *find_category(const char *name)
{
    size_t slot = 0;

    for (; slot < REMEMBERED_CATEGORIES && categories[slot]; slot++)
        if (osf_text_equal(log4c_category_get_name(categories[slot]), name))
            return categories[slot];

    pthread_mutex_lock(&lock);
    if (!categories[0])
        start_log4c();
    log4c_category_t *category = log4c_category_get(name);
    if (slot < REMEMBERED_CATEGORIES && !categories[slot])
        categories[slot] = category;
    pthread_mutex_unlock(&lock);
    return category;
}

static bool is_wanted(const char *name, osf_log_level level)
{
    int threshold = hook_level;

    if (threshold != NO_HOOK)
        return (int)level <= threshold;
    threshold = log4c_category_get_chainedpriority(find_category(name));
    return priorities[level] <= (threshold >= LOG4C_PRIORITY_NOTSET ? LOG4C_PRIORITY_WARN : threshold);
}

/* The size of the character at `at` if it could end a line or steer a terminal; otherwise 0. */
static size_t control_size(const unsigned char *at, bool is_utf8)
{
    if (at[0] < ' ' || at[0] == 0x7F || (at[0] > 0x7F && !is_utf8))
        return 1;
    if (at[0] == 0xC2 && at[1] < 0xA0)
        return 2;
    return at[0] == 0xE2 && at[1] == 0x80 && (at[2] == 0xA8 || at[2] == 0xA9) ? 3 : 0;
}

static void escape(const char *text, char *line)
{
    bool is_utf8 = osf_text_is_utf8(text, strlen(text));

    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        size_t size = control_size(at, is_utf8);
        if (size == 0)
            *line++ = (char)*at++;
        for (; size > 0; size--, at++)
            line += *at == '\n' ? snprintf(line, LONGEST_ESCAPE + 1, "\\n")
                                : snprintf(line, LONGEST_ESCAPE + 1, "\\x%02x", *at);
    }
    *line = '\0';
}

/* End the text, which filled its room, with dots that split no character. */
static void cut_short(char *text)
{
    size_t end = LONGEST_MESSAGE - strlen("...");

    while (end > 0 && (text[end] & 0xC0) == 0x80)
        end--;
    memcpy(text + end, "...", sizeof "...");
}

static void deliver(const char *name, osf_log_level level, const char *line)
{
    pthread_mutex_lock(&lock);
    osf_log_fn log = hook;
    void *data = hook_data;
    if (!log && categories[0])
        log4c_category_log(log4c_category_get(name), priorities[level], "%s", line);
    pthread_mutex_unlock(&lock);
    if (log)
        log(name, level, line, data);
}

void osf_log(const char *category, osf_log_level level, const char *format, ...)
{
    char text[LONGEST_MESSAGE + 1];
    char line[LONGEST_MESSAGE * LONGEST_ESCAPE + 1];
    va_list arguments;

    if ((size_t)level >= OSF_COUNT(priorities) || !is_wanted(category, level))
        return;
    va_start(arguments, format);
    int size = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (size < 0)
        return;
    if (size > LONGEST_MESSAGE)
        cut_short(text);
    escape(text, line);
    deliver(category, level, line);
}
