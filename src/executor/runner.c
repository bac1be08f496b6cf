#include "executor/runner.h"

#include "executor/signals.h"
#include "executor/watchdog.h"

#include <unistd.h>

/* ---- One at a time ---- */

struct request {
    sem_t asked;
    _Atomic bool answered;
    struct proposal proposal; /* only the worker reads it */
    struct variation variation;
};

void runner_init(struct runner *runner, struct shared *shared, const struct exec_settings *settings,
                 size_t choices)
{
    *runner = (struct runner){*settings};
    runner->settings.shows_stdout = runner->settings.shows_stderr = false;
    runner->settings.ends_by_exit = false;
    worker_init(&runner->worker, shared, &runner->settings, choices);
    runner->worker.context.c.keeps_outline = true;
    size_t capacity = worker_record(&runner->worker)->capacity;
    runner->request = shared_alloc(shared, sizeof *runner->request);
    runner->choices_room = shared_alloc(shared, 2 * capacity * (sizeof(struct choice) + 1));
    runner->guide_room = shared_alloc(shared, capacity * sizeof *runner->guide_room);
    runner->bounds = shared_alloc(shared, capacity * sizeof *runner->bounds);
    runner->stream = stream_create(shared, capacity, NULL);
    runner->cmp_log = shared_alloc(shared, sizeof *runner->cmp_log);
}

void runner_reset(struct runner *runner, double timeout, bool explains)
{
    worker_stop(&runner->worker);
    runner->settings.timeout = timeout;
    runner->worker.context.c.keep_notes = explains;
    runner->worker.context.reporting = explains ? REPORT_ALL : REPORT_NONE;
}

/* One that is logged is to fail, and end this process. So it logs straight into shared memory. */
static void run_variation(struct runner *runner, const struct proposal *proposal)
{
    struct variator variator = variator_of(proposal->choices, proposal->variation, runner->stream);
    if (proposal->logs_comparisons) {
        cmp_log_share(runner->cmp_log);
        cmp_log_start(&(struct cmp_watch){0});
    }
    worker_run_case(&runner->worker.context, &variator.source);
}

static void run_proposal(void *argument)
{
    struct runner *runner = argument;
    const struct proposal *proposal = &runner->request->proposal;
    if (proposal->variation) {
        run_variation(runner, proposal);
        return;
    }
    struct proposer proposer = proposer_of(proposal, runner->bounds);
    runner->cmp_log->number_count = runner->cmp_log->text_count = 0;
    const struct cmp_log *log =
        proposal->logs_comparisons ? cmp_log_start(&(struct cmp_watch){0}) : NULL;
    worker_run_case(&runner->worker.context, &proposer.source);
    if (log) {
        cmp_log_stop();
        cmp_log_copy(runner->cmp_log, log);
    }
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
        run_proposal(runner);
        request->answered = true;
        kill(getppid(), SIGCHLD);
    }
}

enum exit_reason runner_run(struct runner *runner, const struct proposal *proposal,
                            struct error *error)
{
    struct request *request = runner->request;
    struct worker *worker = &runner->worker;
    if (!worker->process.pid)
        sem_init(&request->asked, true, 0);
    request->proposal = *proposal;
    request->proposal.choices = choices_copy(&proposal->choices, runner->choices_room);
    if (proposal->guide.count)
        request->proposal.guide.positions =
            memcpy(runner->guide_room, proposal->guide.positions,
                   proposal->guide.count * sizeof *runner->guide_room);
    if (proposal->variation)
        request->proposal.variation =
            memcpy(&request->variation, proposal->variation, sizeof request->variation);
    request->answered = false;
    sem_post(&request->asked);
    if (!worker->process.pid && !worker_start(worker, serve, runner, error))
        return EXIT_REASON_ERROR;
    do
        if (runner->while_waiting)
            runner->while_waiting(runner->context);
    while (!request->answered && !watchdog_wait(worker));
    return request->answered ? EXIT_REASON_DONE : worker_exit_reason(worker, error);
}

enum exit_reason runner_run_job(struct runner *runner, void (*job)(void *), void *argument,
                                struct error *error)
{
    struct worker *worker = &runner->worker;
    worker_stop(worker);
    if (!worker_start(worker, job, argument, error))
        return EXIT_REASON_ERROR;
    do
        if (runner->while_waiting)
            runner->while_waiting(runner->context);
    while (!watchdog_wait(worker));
    return worker_exit_reason(worker, error);
}

enum exit_reason runner_run_alone(struct runner *runner, const struct proposal *proposal,
                                  struct error *error)
{
    worker_stop(&runner->worker);
    runner->request->proposal = *proposal;
    return runner_run_job(runner, run_proposal, runner, error);
}

/* ---- A list ---- */

struct list_job {
    const struct case_list *list;
    size_t *begun; /* shared: how many items have been */
};

static void run_items(void *argument)
{
    const struct list_job *job = argument;
    while (*job->begun < job->list->count && job->list->run(job->list->context, (*job->begun)++))
        continue;
}

/* A worker that ends before it has begun an item would do so for ever, so that is an error. */
enum exit_reason runner_run_list(struct worker *worker, const struct case_list *list,
                                 struct error *error)
{
    CLEANUP(shared_free) struct shared shared = {0};
    struct list_job job = {list, shared_alloc(&shared, sizeof *job.begun)};
    do {
        size_t before = *job.begun;
        if (!worker_start(worker, run_items, &job, error))
            return EXIT_REASON_ERROR;
        while (!watchdog_wait(worker))
            continue;
        error_set(error, "a worker was stopped before its first case");
        enum exit_reason reason = worker_exit_reason(worker, error);
        if (reason == EXIT_REASON_DONE || reason == EXIT_REASON_ERROR || !list->goes_on_after)
            return reason;
        if (*job.begun <= before)
            return signals_interrupted() ? EXIT_REASON_STOPPED : EXIT_REASON_ERROR;
        if (!list->goes_on_after(list->context, *job.begun - 1, reason))
            return reason;
    } while (*job.begun < list->count && !signals_interrupted());
    return signals_interrupted() ? EXIT_REASON_STOPPED : EXIT_REASON_DONE;
}
