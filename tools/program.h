/* The osflow program. Its verbs are the library's operations, and the commands listed in verbs.c. */
#ifndef OSF_TOOLS_PROGRAM_H
#define OSF_TOOLS_PROGRAM_H

#include <osflow/osflow.h>
#include <osflow/sys/support.h>
#include <signal.h>
#include <stdio.h>

typedef struct osp_invocation osp_invocation;

/* A verb that is not an operation. It is described as one, and so gets its options and help the same way. */
typedef struct osp_command {
    osf_operation about;
    osf_status (*run)(osp_invocation *invocation, osf_error **err);
} osp_command;

extern const osp_command osp_batch_command, osp_check_command, osp_graph_command, osp_help_command, osp_init_command;
extern const osp_command osp_deploy_command, osp_definition_command;

extern const osp_command osp_copy_command, osp_export_command, osp_import_command, osp_purge_command,
    osp_restore_command, osp_verify_command;
extern const osp_command osp_worker_command;

/* `serve` and the verbs that go with it; NULL past the last. */
const osf_operation *osp_server_verb_at(size_t index);
osf_status osp_server_run(osp_invocation *invocation, osf_error **err);

#define OSP_PARAMETERS(...) ((const osf_parameter *const[]){__VA_ARGS__, NULL})

struct osp_invocation {
    osf_arena *arena;
    const char *config_path; /* or NULL */
    bool json;
    bool help;
    bool version;
    const osf_operation *verb;        /* or NULL */
    osf_map *members;                 /* the verb's arguments */
    osf_configuration *configuration; /* see osp_configure() */
    bool found_faults;                /* the verb ran and printed its answer, which is "no" */
};

/* The verb at `index`, or NULL past the last. */
const osf_operation *osp_verb_at(size_t index);

const char *osp_verb_name(const osf_operation *verb);

/* Fails with a suggestion. An operation answers to its name as well as to its verb. */
osf_status osp_verb_find(osf_arena *arena, const char *name, const osf_operation **verb, osf_error **err);

/* Run the invocation's verb, and print what it has to say. */
osf_status osp_verb_run(osp_invocation *invocation, osf_error **err);

/* Load invocation->configuration. */
osf_status osp_configure(osp_invocation *invocation, osf_error **err);

/* Fill `invocation` from the words after the program's name, which end with NULL. */
osf_status osp_read_arguments(osp_invocation *invocation, char *const *words, osf_error **err);

/* For a verb that runs until stopped: log to the standard error, and block the signals that stop it. */
void osp_become_service(sigset_t *stops);

/* The bytes of a file, with a NUL after them; "-" is the standard input. */
osf_status osp_read_file(osf_arena *arena, const char *path, osf_span *bytes, osf_error **err);

/* Replace each path that is given for bytes by the file's content; "-" is the standard input. */
osf_status osp_load_content(osp_invocation *invocation, osf_error **err);
osf_status osp_print_content(osf_span content, osf_error **err);

/* The help of `verb`, or of the program for NULL. */
osf_status osp_print_help(osf_arena *arena, const osf_operation *verb);

/* A reply for people, without the verb's details. */
osf_status osp_print_reply(osf_arena *arena, const osf_operation *verb, const osf_map *reply);

osf_status osp_print_json(osf_arena *arena, osf_map *reply);

/* Flush the standard output, and fail if anything written to it was lost. */
osf_status osp_flush(osf_error **err);

/* A file that tools/embed built into the program. A list of them ends with a row of zeroes. */
typedef struct osp_file {
    const char *name;
    const unsigned char *data;
    size_t size;
} osp_file;

extern const osp_file osp_samples[], osp_console_files[];

/* One line for each, as `osflow check` gives them. */
void osp_print_findings(FILE *out, const char *path, const osf_findings *findings);

#endif
