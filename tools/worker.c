#include "tools/program.h"
#include "tools/terminal.h"

enum { USUAL_THREADS = 4 };

static void print_message(const char *category, osf_log_level level, const char *message, void *data)
{
    osp_print_line(stderr, "osflow: %s", message);
}

void osp_become_service(sigset_t *stops)
{
    sigemptyset(stops);
    sigaddset(stops, SIGTERM);
    sigaddset(stops, SIGINT);
    pthread_sigmask(SIG_BLOCK, stops, NULL);
    osf_set_log(print_message, OSF_LOG_WARNING, NULL);
}

static osf_status work(osp_invocation *invocation, osf_error **err)
{
    int threads = (int)osf_value_int(osf_map_get(invocation->members, "threads"), USUAL_THREADS);
    osf_executor *executor;
    sigset_t stops;
    int received;

    osp_become_service(&stops);
    OSF_TRY(osp_configure(invocation, err));
    if (!osf_configuration_is_durable(invocation->configuration))
        return osf_fail(err, OSF_ECONFIG, "the store is in memory, so a worker of its own would never see a job");
    OSF_TRY(osf_executor_start(invocation->configuration, threads, &executor, err));
    osp_print_line(stderr, "osflow: running jobs until SIGTERM or Ctrl-C");
    sigwait(&stops, &received);
    /* A second signal ends the process without waiting. */
    pthread_sigmask(SIG_UNBLOCK, &stops, NULL);
    osf_executor_stop(executor);
    return OSF_OK;
}

static const osf_parameter thread_count = {.name = "threads",
                                           .summary = "how many jobs to run at once; 4 unless given",
                                           .type = OSF_PARAMETER_INTEGER,
                                           .least = 1,
                                           .most = OSF_EXECUTOR_THREADS_MAX};

const osp_command osp_worker_command = {
    {.name = "worker",
     .summary = "run jobs as they fall due, until stopped",
     .parameters = (const osf_parameter *const[]){&thread_count, NULL}},
    work,
};
