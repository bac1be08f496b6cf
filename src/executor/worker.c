#include "executor/worker.h"

#include "base/clock.h"
#include "executor/target.h"

#include <sys/wait.h>
#include <unistd.h>

/* A target's generators keep to the budget by themselves. */
struct budget worker_budget(const struct exec_settings *settings, size_t choices)
{
    bool grows = settings->budget_grows && settings->property != &target_property;
    return budget_create(choices, grows ? MAX(choices, CHOICE_LIMIT) : choices);
}

void worker_init(struct worker *worker, struct shared *shared, const struct exec_settings *settings,
                 size_t choices)
{
    struct budget budget = worker_budget(settings, choices);
    struct worker_context *context = &worker->context;
    *worker = (struct worker){.context.settings = settings,
                              .process = {.shows_stdout = settings->shows_stdout,
                                          .shows_stderr = settings->shows_stderr,
                                          .output_fd = -1}};
    context->slot = shared_alloc(shared, sizeof *context->slot);
    context->c = (bd_case){.property = settings->property,
                           .record = record_create(shared, budget.ceiling),
                           .budget = budget,
                           .words = settings->words,
                           .spec = settings->spec,
                           .damage = settings->damage,
                           .max_choices = settings->max_choices,
                           .max_input = settings->max_input,
                           .only_ascii = settings->only_ascii,
                           .wants_failed_allocations = settings->fails_allocations};
    context->reported = shared_alloc(shared, REPORTS_REMEMBERED * sizeof *context->reported);
    context->runaways = shared_alloc(shared, RUNAWAY_SITES * sizeof *context->runaways);
    context->subject_seconds = shared_alloc(shared, sizeof *context->subject_seconds);
    context->events = shared_alloc(shared, sizeof *context->events);
    if (settings->executor->init)
        settings->executor->init(context, shared);
    if (!settings->ignores_leaks)
        context->leaks = leaks_create(shared);
    backtrace_prepare();
}

void worker_free(struct worker *worker)
{
    if (worker->context.settings)
        worker_stop(worker);
    text_free(&worker->process.output);
    text_free(&worker->process.open_line);
}

static bool takes_exit_handlers;

void worker_end_program(int status)
{
    if (takes_exit_handlers) {
        fflush(NULL);
        _exit(status);
    }
    exit(status);
}

bool worker_start(struct worker *worker, void (*job)(void *), void *argument, struct error *error)
{
    takes_exit_handlers |= worker->context.settings->ends_by_exit;
    worker->context.job = job;
    worker->context.argument = argument;
    record_clear(worker_record(worker));
    if (!worker->context.settings->executor->start(worker, error))
        return false;
    worker->process.output.size = 0;
    worker->watchdog = (struct watchdog){.looked_at = clock_seconds(),
                                         .setup_seconds = worker->watchdog.setup_seconds};
    return true;
}

bool worker_has_ended(struct worker *worker)
{
    return worker->context.settings->executor->has_ended(worker);
}

bool worker_wait(struct worker *worker, double seconds)
{
    struct subprocess *process = &worker->process;
    if (process->pid)
        poll_set_wait(process->poll_set ? process->poll_set : &(struct poll_set){{process}, 1},
                      seconds);
    return worker_has_ended(worker);
}

enum exit_reason worker_exit_reason(const struct worker *worker, struct error *error)
{
    return worker->context.settings->executor->exit_reason(worker, error);
}

int worker_exit_status(const struct worker *worker)
{
    int status = worker->process.status;
    return worker->context.slot->phase == PHASE_DONE && WIFEXITED(status) ? WEXITSTATUS(status) : 0;
}

pid_t worker_subject_process(const struct worker *worker)
{
    const struct executor_type *executor = worker->context.settings->executor;
    pid_t pid =
        worker->process.pid && executor->subject_process ? executor->subject_process(worker) : 0;
    return pid ? pid : worker->process.pid;
}

void worker_stop(struct worker *worker)
{
    if (worker->process.pid)
        worker->watchdog.limit = LIMIT_STOPPED;
    worker->context.settings->executor->stop(worker);
}
