/* Mail as a definition describes it: a template of the configuration's, with parts of its own on top. */
#ifndef OSF_BEHAVIOURS_LETTERS_H
#define OSF_BEHAVIOURS_LETTERS_H

#include "lib/behaviours/formula.h"
#include "lib/jobs/mail.h"

/* In the order of osf_mail_field(). */
typedef enum osf_letter_part {
    OSF_LETTER_FROM,
    OSF_LETTER_TO,
    OSF_LETTER_TO_USERS,
    OSF_LETTER_TO_GROUPS,
    OSF_LETTER_CC,
    OSF_LETTER_CC_USERS,
    OSF_LETTER_CC_GROUPS,
    OSF_LETTER_BCC,
    OSF_LETTER_BCC_USERS,
    OSF_LETTER_BCC_GROUPS,
    OSF_LETTER_SUBJECT,
    OSF_LETTER_TEXT,
    OSF_LETTER_HTML,
    OSF_LETTER_PART_COUNT
} osf_letter_part;

typedef struct osf_letter {
    int line;
    const osf_scope *scope;                          /* for the template's expressions */
    const char *template_name;                       /* or NULL */
    const osf_mail *fallback;                        /* in place of a template that the configuration lacks; or NULL */
    const osf_formula *parts[OSF_LETTER_PART_COUNT]; /* but for the HTML, which comes from the above */
    struct osf_letter_memo *memo;
} osf_letter;

/* Call this once the letter has its template and fallback. */
osf_status osf_letter_prepare(osf_reading *reading, osf_letter *letter);

/* Fill it in and add the job that sends it. An expression for recipients may give a list, and those
 * in the HTML of a template or fallback are escaped. */
osf_status osf_letter_send(osf_context *context, const osf_letter *letter);

#endif
