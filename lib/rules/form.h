/* Forms: the inputs that a definition declares for a start, an action or a task. */
#ifndef OSF_RULES_FORM_H
#define OSF_RULES_FORM_H

#include "lib/kernel/context.h"
#include "lib/rules/rules.h"

enum { OSF_INPUTS_MAX = 200, OSF_CHOICES_MAX = 1000 };

typedef enum osf_input_type {
    OSF_INPUT_TEXT,
    OSF_INPUT_LONG_TEXT,
    OSF_INPUT_INTEGER,
    OSF_INPUT_NUMBER,
    OSF_INPUT_BOOLEAN,
    OSF_INPUT_DATE,
    OSF_INPUT_CHOICE,
    OSF_INPUT_USER,
    OSF_INPUT_USERS,
    OSF_INPUT_ANY /* text, a number or a boolean, where the language says no more */
} osf_input_type;

/* By osf_input_type, then NULL. */
extern const char *const osf_input_type_names[];

/* Either may be NULL. */
typedef struct osf_label {
    const char *text;
    const char *chinese;
} osf_label;

typedef struct osf_choice {
    const char *value;
    osf_label label;
} osf_choice;

typedef struct osf_input {
    const char *name;
    osf_input_type type;
    bool is_required;
    osf_value least, most; /* of a number or a date, of the characters of text, or of how many users; or null */
    osf_array choices;     /* of osf_choice */
    osf_label label;
    osf_value usual; /* what a form starts with, or null */
} osf_input;

typedef struct osf_form {
    osf_array inputs; /* of osf_input */
    bool is_derived;  /* from what the language declares. That binds only people, as its own engine lets programs be */
} osf_form;

/* The rule "inputs". */
osf_status osf_form_read(const osf_rule *rule, osf_rules *rules);

/* For a language's reader: add a copy of `input`, whose text lasts, to the derived *form, which is NULL at first. */
osf_status osf_form_derive(osf_arena *arena, const osf_form **form, const osf_input *input);

/* Each of these finds the nearest form that applies, or NULL. Any argument but the definition may be NULL. */
const osf_form *osf_form_of_step(const osf_activity *activity, const osf_transition *transition);
const osf_form *osf_form_of_start(const osf_definition *definition, const osf_action *initial);
const osf_form *osf_form_of_action(const osf_definition *definition, const osf_activity *activity,
                                   const osf_action *action);
const osf_form *osf_form_of_task(const osf_definition *definition, const osf_task_record *task,
                                 const osf_transition *transition);

/* The initial action that `signal` names, or the only one if it names none; or NULL. */
const osf_action *osf_initial_action_of(const osf_descriptor *descriptor, const osf_signal *signal);

/* The first of `transitions` that `action` takes, or NULL. */
const osf_transition *osf_transition_of(const osf_definition *definition, const osf_array *transitions,
                                        const osf_action *action);

/* The transition called `name` that leaves `activity`, or one that it is nested in; or NULL. */
const osf_transition *osf_transition_named(const osf_activity *activity, const char *name);

/* The same; or without a name, the one that a task there takes by default, if that is known. */
const osf_transition *osf_transition_taken(const osf_definition *definition, const osf_activity *activity,
                                           const char *name);

#endif
