/* One JSON request a line in, one reply a line out. */
#include "tools/program.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { CHUNK = 64 * 1024 };

/* The line so far. Of one that is too long, only enough is kept for osf_call_sized() to refuse it. */
typedef struct pending_line {
    char *data;
    size_t size;
    size_t capacity;
} pending_line;

static const char byte_order_mark[] = "\xEF\xBB\xBF";

static osf_status extend(pending_line *line, const char *data, size_t size)
{
    size_t room = OSF_REQUEST_MAX + sizeof byte_order_mark - line->size;

    size = size < room ? size : room;
    if (line->size + size >= line->capacity) {
        size_t capacity = 2 * (line->size + size) + 1;
        char *grown = realloc(line->data, capacity);
        if (!grown)
            return OSF_ENOMEM;
        line->data = grown;
        line->capacity = capacity;
    }
    memcpy(line->data + line->size, data, size);
    line->size += size;
    line->data[line->size] = '\0';
    return OSF_OK;
}

static osf_status answer(osf_configuration *configuration, pending_line *line, osf_error **err)
{
    size_t mark = sizeof byte_order_mark - 1;
    size_t skipped = strncmp(line->data, byte_order_mark, mark) == 0 ? mark : 0;
    const char *request = line->data + skipped;
    size_t size = line->size - skipped;
    char *reply;

    line->size = 0;
    if (strspn(request, " \t\r") == size && size <= OSF_REQUEST_MAX)
        return OSF_OK;
    osf_call_sized(configuration, request, size, &reply);
    puts(reply ? reply : "{\"ok\":false,\"error\":\"no-memory\",\"message\":\"out of memory\"}");
    osf_free(reply);
    return ferror(stdout) ? osp_flush(err) : OSF_OK; /* run nothing more whose outcome nobody would learn */
}

static osf_status answer_chunk(osf_configuration *configuration, pending_line *line, const char *at, const char *end,
                               osf_error **err)
{
    for (const char *newline; (newline = memchr(at, '\n', (size_t)(end - at))); at = newline + 1) {
        OSF_TRY(extend(line, at, (size_t)(newline - at)));
        OSF_TRY(answer(configuration, line, err));
    }
    return extend(line, at, (size_t)(end - at));
}

/* The input is read without stdio, so that replies are flushed exactly when we might wait for more of it. */
static osf_status answer_all(osf_configuration *configuration, pending_line *line, osf_error **err)
{
    char chunk[CHUNK];

    for (ssize_t size; (size = read(STDIN_FILENO, chunk, sizeof chunk)) != 0;) {
        if (size < 0 && errno != EINTR)
            return osf_fail(err, OSF_ESTORE, "cannot read the input: %s", strerror(errno));
        if (size > 0)
            OSF_TRY(answer_chunk(configuration, line, chunk, chunk + size, err));
        OSF_TRY(osp_flush(err));
    }
    return line->size > 0 ? answer(configuration, line, err) : OSF_OK;
}

static osf_status batch(osp_invocation *invocation, osf_error **err)
{
    static char replies[CHUNK];
    pending_line line = {0};

    OSF_TRY(osp_configure(invocation, err));
    setvbuf(stdout, replies, _IOFBF, sizeof replies);

    osf_status status = answer_all(invocation->configuration, &line, err);
    free(line.data);
    return status;
}

const osp_command osp_batch_command = {
    {.name = "batch",
     .summary = "answer JSON requests from the standard input, one a line",
     .parameters = (const osf_parameter *const[]){NULL}},
    batch,
};
