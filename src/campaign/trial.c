#include "campaign/trial.h"

#include "campaign/watchdog.h"

#include <semaphore.h>
#include <unistd.h>

struct request {
    sem_t asked;
    _Atomic bool answered;
    struct proposal proposal; /* only the worker reads it */
};

void trial_init(struct trial *trial, struct shared *shared, const struct settings *settings,
                size_t capacity)
{
    *trial = (struct trial){*settings};
    trial->settings.shows_stdout = trial->settings.shows_stderr = false;
    worker_init(&trial->worker, shared, &trial->settings, capacity);
    trial->request = shared_alloc(shared, sizeof *trial->request);
    trial->script_room = shared_alloc(shared, 2 * capacity * (sizeof(struct choice) + 1));
    trial->guide_room = shared_alloc(shared, capacity * sizeof *trial->guide_room);
    trial->bounds = shared_alloc(shared, capacity * sizeof *trial->bounds);
}

void trial_reset(struct trial *trial, double timeout, bool explains)
{
    worker_stop(&trial->worker);
    trial->settings.timeout = timeout;
    trial->worker.c.keep_notes = explains;
    trial->worker.reporting = explains ? REPORT_ALL : REPORT_NONE;
}

/* No descriptor is involved, as the subject may close them all. The supervisor sleeps until a
 * SIGCHLD, so that is the signal that wakes it. */
static void serve(void *argument)
{
    struct trial *trial = argument;
    struct request *request = trial->request;
    for (;;) {
        if (sem_wait(&request->asked) != 0)
            continue;
        struct proposer proposer = proposer_of(&request->proposal, trial->bounds);
        worker_run_case(&trial->worker, &proposer.source);
        request->answered = true;
        kill(getppid(), SIGCHLD);
    }
}

enum ending trial_run(struct trial *trial, const struct proposal *proposal, struct error *error)
{
    struct request *request = trial->request;
    struct worker *worker = &trial->worker;
    if (!worker->pid)
        sem_init(&request->asked, true, 0);
    request->proposal = *proposal;
    request->proposal.script = script_copy(&proposal->script, trial->script_room);
    if (proposal->guide.count)
        request->proposal.guide.standings =
            memcpy(trial->guide_room, proposal->guide.standings,
                   proposal->guide.count * sizeof *trial->guide_room);
    request->answered = false;
    sem_post(&request->asked);
    if (!worker->pid && !worker_start(worker, serve, trial, error))
        return ENDING_ERROR;
    do
        if (trial->meanwhile)
            trial->meanwhile(trial->context);
    while (!request->answered && !watchdog_wait(worker));
    return request->answered ? ENDING_DONE : failure_ending(worker, error);
}
