#include "executor/forked.h"

#include "coverage/cmp_patch.h"
#include "executor/failure.h"
#include "executor/properties.h"
#include "executor/signals.h"

#include <unistd.h>

/* ---- In the worker ---- */

static void set_up(const struct exec_settings *settings, struct worker_context *context)
{
    (void)settings, (void)context;
    properties_run_setups();
}

void forked_run_job(struct worker_context *context)
{
    struct slot *slot = context->slot;
    if (slot->crash.how == CRASH_NONE) {
        leaks_follow(&context->leaks, context->reporting != REPORT_NEW);
        slot->phase = PHASE_ENGINE;
        cmp_patch_switch(NULL);
        context->job(context->argument);
        slot->phase = PHASE_DONE;
        if (context->settings->ends_by_exit)
            crash_exit_normally();
    }
    _exit(STATUS_PASSED);
}

static void work(struct worker_context *context)
{
    context->settings->executor->set_up(context->settings, context);
    forked_run_job(context);
}

static inline void enter_phase(struct slot *slot, enum phase phase)
{
    uint64_t number = atomic_load_explicit(&slot->case_number, memory_order_relaxed);
    atomic_store_explicit(&slot->case_number, number + 1, memory_order_release);
    atomic_store_explicit(&slot->phase, phase, memory_order_release);
}

bool forked_try_case(struct worker_context *context, struct source *source, enum verdict *verdict)
{
    struct slot *slot = context->slot;
    enter_phase(slot, PHASE_CASE);
    *verdict = case_run(&context->c, source);
    /* UndefinedBehaviorSanitizer reports and then lets the case go on. */
    if (UNLIKELY(*verdict >= VERDICT_FAILED || slot->crash.how != CRASH_NONE ||
                 crash_is_in_child()))
        return false;
    enter_phase(slot, PHASE_ENGINE);
    return true;
}

static bool has_leaked(struct worker_context *context)
{
    return UNLIKELY(context->leaks.checks == LEAKS_CHECKED) && leaks_suspected() &&
           leaks_found(&context->slot->crash.frames) && crash_claim(CRASH_BY_LEAK);
}

static enum verdict run_case(struct worker_context *context, struct source *source)
{
    enum verdict verdict = VERDICT_VALID;
    if (!forked_try_case(context, source, &verdict) || has_leaked(context))
        _exit(STATUS_PASSED);
    return verdict;
}

/* ---- In the supervisor ---- */

bool forked_spawn(struct worker *worker, void (*body)(struct worker_context *context),
                  struct error *error)
{
    struct worker_context *context = &worker->context;
    struct slot *slot = memset(context->slot, 0, sizeof *context->slot);
    pid_t pid = subprocess_fork(&worker->process, error);
    if (pid == 0) {
        sigset_t mask = signals_restore_in_worker();
        crash_handler_install((struct crash_watch){&slot->crash, &slot->stack_request,
                                                   &slot->case_number, context->c.record.state,
                                                   context->reporting, context->reported});
        pthread_sigmask(SIG_SETMASK, &mask, NULL);
        /* A report wants the lines before a crash, and the search wants no system calls. */
        if (context->c.keep_notes)
            setvbuf(stdout, NULL, _IONBF, 0);
        body(context);
    }
    return pid > 0;
}

static bool start(struct worker *worker, struct error *error)
{
    return forked_spawn(worker, work, error);
}

static bool has_ended(struct worker *worker)
{
    return subprocess_reap(&worker->process);
}

void forked_stop(struct worker *worker)
{
    if (worker->process.pid)
        subprocess_kill(&worker->process);
}

const struct executor_type executor_forked = {
    .start = start,
    .has_ended = has_ended,
    .exit_reason = failure_exit_reason,
    .stop = forked_stop,
    .set_up = set_up,
    .run_case = run_case,
};
