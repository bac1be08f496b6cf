#include "executor/runner.h"

#include "executor/watchdog.h"

#include <semaphore.h>
#include <unistd.h>

struct request {
    sem_t asked;
    _Atomic bool answered;
    struct proposal proposal; /* only the worker reads it */
};

void runner_init(struct runner *runner, struct shared *shared, const struct settings *settings,
                 size_t capacity)
{
    *runner = (struct runner){*settings};
    runner->settings.shows_stdout = runner->settings.shows_stderr = false;
    worker_init(&runner->worker, shared, &runner->settings, capacity);
    runner->request = shared_alloc(shared, sizeof *runner->request);
    runner->choices_room = shared_alloc(shared, 2 * capacity * (sizeof(struct choice) + 1));
    runner->guide_room = shared_alloc(shared, capacity * sizeof *runner->guide_room);
    runner->bounds = shared_alloc(shared, capacity * sizeof *runner->bounds);
}

void runner_reset(struct runner *runner, double timeout, bool explains)
{
    worker_stop(&runner->worker);
    runner->settings.timeout = timeout;
    runner->worker.c.keep_notes = explains;
    runner->worker.reporting = explains ? REPORT_ALL : REPORT_NONE;
}

/* No descriptor is involved, as the subject may close them all. The supervisor sleeps until a
 * SIGCHLD, so that is the signal that wakes it. */
static void serve(void *argument)
{
    struct runner *runner = argument;
    struct request *request = runner->request;
    for (;;) {
        if (sem_wait(&request->asked) != 0)
            continue;
        struct proposer proposer = proposer_of(&request->proposal, runner->bounds);
        worker_run_case(&runner->worker, &proposer.source);
        request->answered = true;
        kill(getppid(), SIGCHLD);
    }
}

enum exit_reason runner_run(struct runner *runner, const struct proposal *proposal,
                            struct error *error)
{
    struct request *request = runner->request;
    struct worker *worker = &runner->worker;
    if (!worker->pid)
        sem_init(&request->asked, true, 0);
    request->proposal = *proposal;
    request->proposal.choices = choices_copy(&proposal->choices, runner->choices_room);
    if (proposal->guide.count)
        request->proposal.guide.standings =
            memcpy(runner->guide_room, proposal->guide.standings,
                   proposal->guide.count * sizeof *runner->guide_room);
    request->answered = false;
    sem_post(&request->asked);
    if (!worker->pid && !worker_start(worker, serve, runner, error))
        return EXIT_REASON_ERROR;
    do
        if (runner->meanwhile)
            runner->meanwhile(runner->context);
    while (!request->answered && !watchdog_wait(worker));
    return request->answered ? EXIT_REASON_DONE : failure_exit_reason(worker, error);
}
