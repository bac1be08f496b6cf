#include "executor/runtime.h"

#include "executor/failure.h"
#include "executor/forked.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

/* ---- In the worker ---- */

static jmp_buf before_job;

static void work(struct worker_context *context)
{
    sem_init(&context->slot->wake_up, true, 0);
    context->settings->executor->set_up(context->settings, context);
    _setjmp(before_job);
    forked_run_job(context);
}

static enum verdict run_case(struct worker_context *context, struct source *source)
{
    struct slot *slot = context->slot;
    enum verdict verdict = VERDICT_VALID;
    if (forked_try_case(context, source, &verdict))
        return verdict;
    if (!slot->crash.is_survived)
        _exit(STATUS_PASSED);
    slot->is_parked = true;
    kill(getppid(), SIGCHLD);
    while (sem_wait(&slot->wake_up) != 0)
        continue;
    _longjmp(before_job, 1);
}

/* ---- In the supervisor ---- */

/* The machine's own threads have gone on while the worker was parked, so `pauses` is left to them.
 */
static bool start(struct worker *worker, struct error *error)
{
    struct slot *slot = worker->context.slot;
    pid_t pid = worker->process.parked;
    worker->process.parked = 0;
    if (!pid || waitpid(pid, NULL, WNOHANG) != 0) {
        subprocess_close_output(&worker->process);
        return forked_spawn(worker, work, error);
    }
    memset(&slot->stack_request, 0, sizeof slot->stack_request);
    memset(&slot->crash, 0, sizeof slot->crash);
    slot->phase = PHASE_ENGINE;
    slot->case_number = slot->unsampled_case = 0;
    slot->is_parked = false;
    worker->process.pid = pid;
    sem_post(&slot->wake_up);
    return true;
}

static bool has_ended(struct worker *worker)
{
    struct subprocess *process = &worker->process;
    if (process->pid && worker->context.slot->is_parked) {
        subprocess_read_output(process);
        process->parked = process->pid;
        process->pid = process->status = 0;
    }
    return subprocess_reap(process);
}

/* A parked worker has ended already, so its status and its output stay as they were then. */
static void stop(struct worker *worker)
{
    struct subprocess *process = &worker->process;
    if (process->parked) {
        kill(process->parked, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(process->parked, NULL, 0));
        subprocess_close_output(process);
        process->parked = 0;
    }
    forked_stop(worker);
}

const struct executor_type executor_runtime = {
    .start = start,
    .has_ended = has_ended,
    .exit_reason = failure_exit_reason,
    .stop = stop,
    .run_case = run_case,
    .is_slow_to_start = true,
    .is_managed = true,
};
