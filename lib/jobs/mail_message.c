/* A mail as MIME. Users' text goes in base64 unless it is plainly harmless, so it never becomes a header or a line. */
#include "lib/basics/timestamp.h"
#include "lib/jobs/mail.h"

/* No base64 has an underscore. */
#define BOUNDARY "=_part"

enum { BYTES_PER_LINE = 57, BYTES_PER_WORD = 39, PLAIN_MAX = 900 };

static void add_base64(osf_buffer *out, const char *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    for (size_t at = 0; at < size; at += 3) {
        size_t count = size - at < 3 ? size - at : 3;
        uint32_t bits = 0;
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < count ? (unsigned char)data[at + i] : 0U);
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        osf_buffer_append(out, group, sizeof group);
    }
}

/* Text in a header, as one line. It is encoded if it has one of `specials`, and never split inside a character. */
static void add_words(osf_buffer *out, const char *text, const char *specials)
{
    size_t size = strlen(text);
    char *line = osf_arena_copy(out->arena, text, size);
    bool is_plain = size <= PLAIN_MAX && !strpbrk(text, specials) && !strstr(text, "=?");

    if (!line) {
        out->failed = true;
        return;
    }
    for (char *at = line; *at; at++) {
        if ((unsigned char)*at < ' ')
            *at = ' ';
        is_plain &= (unsigned char)*at <= '~';
    }
    if (is_plain)
        osf_buffer_text(out, line);
    for (size_t at = 0, end; !is_plain && at < size; at = end) {
        end = size - at < BYTES_PER_WORD ? size : at + BYTES_PER_WORD;
        while (end > at + 1 && (line[end] & 0xC0) == 0x80)
            end--;
        osf_buffer_text(out, at ? "\r\n =?UTF-8?B?" : "=?UTF-8?B?");
        add_base64(out, line + at, end - at);
        osf_buffer_text(out, "?=");
    }
}

static void add_mailboxes(osf_buffer *out, const char *header, osf_array mailboxes)
{
    for (size_t i = 0; i < mailboxes.count; i++) {
        const osf_mailbox *mailbox = mailboxes.items[i];
        osf_buffer_text(out, i ? " " : header);
        if (mailbox->name && *mailbox->name) {
            add_words(out, mailbox->name, "()<>[]:;@\\,.\"");
            osf_buffer_format(out, " <%s>", mailbox->address);
        } else {
            osf_buffer_text(out, mailbox->address);
        }
        osf_buffer_text(out, i + 1 < mailboxes.count ? ",\r\n" : "\r\n");
    }
}

static void add_date(osf_buffer *out, osf_time time)
{
    static const char *const months[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                         "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    osf_date date = osf_date_of(osf_floor_divide(time, OSF_DAY));
    char stamp[OSF_TIMESTAMP_SIZE];

    osf_timestamp_write(time, stamp);
    osf_buffer_format(out, "Date: %d %s %d %.8s +0000\r\n", (int)date.day, months[date.month - 1], (int)date.year,
                      strchr(stamp, 'T') + 1);
}

static void add_part(osf_buffer *out, const char *type, const char *text)
{
    osf_buffer lines = {.arena = out->arena};

    while (*text) {
        size_t size = strcspn(text, "\r\n");
        osf_buffer_append(&lines, text, size);
        text += size;
        if (*text) {
            osf_buffer_text(&lines, "\r\n");
            text += text[0] == '\r' && text[1] == '\n' ? 2 : 1;
        }
    }
    out->failed |= lines.failed;
    osf_buffer_format(out, "Content-Type: text/%s; charset=UTF-8\r\nContent-Transfer-Encoding: base64\r\n\r\n", type);
    for (size_t at = 0; at < lines.size; at += BYTES_PER_LINE) {
        add_base64(out, lines.data + at, lines.size - at < BYTES_PER_LINE ? lines.size - at : BYTES_PER_LINE);
        osf_buffer_text(out, "\r\n");
    }
}

static void add_body(osf_buffer *out, const char *text, const char *html)
{
    if (!*text || !*html) {
        add_part(out, *html ? "html" : "plain", *html ? html : text);
        return;
    }
    osf_buffer_text(out, "Content-Type: multipart/alternative; boundary=\"" BOUNDARY "\"\r\n\r\n--" BOUNDARY "\r\n");
    add_part(out, "plain", text);
    osf_buffer_text(out, "--" BOUNDARY "\r\n");
    add_part(out, "html", html);
    osf_buffer_text(out, "--" BOUNDARY "--\r\n");
}

const char *osf_mail_compose(const osf_delivery *delivery, const osf_mail *mail, osf_array from, osf_array to,
                             osf_array cc)
{
    const osf_mailbox *sender = from.items[0];
    osf_buffer out = {.arena = delivery->arena};

    add_date(&out, delivery->job->due);
    osf_buffer_format(&out, "Message-ID: <osflow.%s%s>\r\n", delivery->id, strchr(sender->address, '@'));
    add_mailboxes(&out, "From: ", from);
    add_mailboxes(&out, "To: ", to);
    add_mailboxes(&out, "Cc: ", cc);
    osf_buffer_text(&out, "Subject: ");
    add_words(&out, mail->subject ? mail->subject : "", "");
    osf_buffer_text(&out, "\r\nAuto-Submitted: auto-generated\r\nMIME-Version: 1.0\r\n");
    add_body(&out, mail->text ? mail->text : "", mail->html ? mail->html : "");
    return osf_buffer_finish(&out);
}
