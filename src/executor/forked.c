#include "executor/forked.h"

#include "coverage/cmp_patch.h"
#include "executor/early_start.h"
#include "executor/failure.h"
#include "executor/frameworks.h"
#include "executor/properties.h"
#include "executor/sanitizers.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "executor/worker_exit.h"

#include <time.h>
#include <unistd.h>

/* ---- In the worker ---- */

static void set_up(const struct exec_settings *settings, struct worker_context *context)
{
    if (context)
        target_limit_allocations(settings);
    frameworks_raise_on_failure();
    properties_run_setups(context ? context->c.property : settings->property);
}

static void on_skip(void)
{
    crash_claim(CRASH_BY_SKIP);
    crash_end_worker(STATUS_PASSED);
}

/* A child never reaches the program's own exit handlers, of which LeakSanitizer's check is one. */
static void check_childs_leaks(int status, void *argument)
{
    MSAN_IN_ENGINE;
    (void)status;
    static struct backtrace allocation;
    struct worker_context *context = argument;
    if (leaks_found_in_child(&context->c.record, &allocation) && crash_claim(CRASH_BY_LEAK))
        context->slot->crash.frames = allocation;
}

void forked_run_job(struct worker_context *context)
{
    struct slot *slot = context->slot;
    if (slot->crash.how == CRASH_NONE) {
        leaks_follow(&context->leaks, context->reporting != REPORT_NEW);
        on_exit(check_childs_leaks, context);
        slot->phase = PHASE_ENGINE;
        cmp_patch_switch(NULL);
        event_log = event_log ? event_log : context->events;
        frameworks_catch_skip(context->job, context->argument, on_skip);
        worker_exit(context);
    }
    crash_end_worker(STATUS_PASSED);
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

/* To judge a runaway takes seconds, so a search hands over only the 1st, 4th, 16th and so on of
 * those from one place. */
static bool is_runaway_to_judge(const struct worker_context *context)
{
    const struct record_state *state = context->c.record.state;
    if (!state->is_runaway)
        return false;
    uint64_t count = ++context->runaways[state->runaway_site % RUNAWAY_SITES];
    return context->c.keeps_outline || (!(count & (count - 1)) && __builtin_ctzll(count) % 2 == 0);
}

bool forked_try_case(struct worker_context *context, struct source *source, enum verdict *verdict)
{
    struct slot *slot = context->slot;
    if (UNLIKELY(event_log && event_log->count))
        event_log_clear(event_log);
    enter_phase(slot, PHASE_CASE);
    *verdict = case_run(&context->c, source);
    if (frameworks_have_skipped() && *verdict < VERDICT_FAILED)
        on_skip();
    /* UndefinedBehaviorSanitizer reports and then lets the case go on. */
    if (UNLIKELY(*verdict >= VERDICT_FAILED || slot->crash.how != CRASH_NONE || crash_is_in_child ||
                 (*verdict == VERDICT_OVER_BUDGET && is_runaway_to_judge(context))))
        return false;
    enter_phase(slot, PHASE_ENGINE);
    return true;
}

static bool has_leaked(struct worker_context *context)
{
    return UNLIKELY(context->leaks.checks == LEAKS_CHECKED) &&
           leaks_suspected(&context->c.record) && leaks_found(&context->slot->crash.frames) &&
           crash_claim(CRASH_BY_LEAK);
}

/* To fill much memory takes a tick of the coarse clock, which can be read with no system call. So
 * most cases of a search need no check. */
static bool has_peaked(struct worker_context *context)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (LIKELY(now.tv_nsec == context->peak_checked_at && !context->c.keeps_outline))
        return false;
    context->peak_checked_at = now.tv_nsec;
    return usage_has_peaked_above(context->settings->memory + context->slot->inherited_memory) &&
           crash_claim(CRASH_BY_PEAK);
}

static void copy_throw(const struct record_state *state, struct backtrace *frames)
{
    frames->depth = 0;
    for (size_t i = 1; i < MIN(state->throw_depth, RECORD_MAX_FRAMES); i++)
        backtrace_add(frames, (uintptr_t)state->thrown_at[i] - 1);
}

static enum verdict run_case(struct worker_context *context, struct source *source)
{
    enum verdict verdict = VERDICT_VALID;
    if (LIKELY(forked_try_case(context, source, &verdict)) && !has_peaked(context) &&
        !has_leaked(context))
        return verdict;
    if (context->c.record.state->has_escaped && !crash_is_in_child)
        copy_throw(context->c.record.state, &context->slot->crash.frames);
    crash_end_worker(STATUS_PASSED);
}

/* ---- In the supervisor ---- */

static void (*worker_body)(struct worker_context *context);

static void note_inherited_memory(struct slot *slot)
{
    slot->inherited_memory = MAX(usage_private_memory(getpid()), 1);
}

/* AddressSanitizer holds back 256 MB of what bediv has freed, and a fork takes the longer the more
 * memory there is. */
static void release_freed_memory(struct worker *worker)
{
    enum { GROWTH_ALLOWED = 4 << 20 };
    if (!__sanitizer_purge_allocator)
        return;
    uint64_t before = worker->supervisor_memory;
    if (before && usage_private_memory(getpid()) < before + GROWTH_ALLOWED)
        return;
    if (before)
        __sanitizer_purge_allocator();
    worker->supervisor_memory = usage_private_memory(getpid());
}

static void begin(struct worker_context *context)
{
    struct slot *slot = context->slot;
    sigset_t all;
    sigset_t mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    crash_handler_install((struct crash_watch){
        &slot->crash, &slot->stack_request, &slot->case_number, context->c.record.state,
        context->reporting, context->reported, getppid(), context->settings->unhandled_signals,
        context->settings->shows_stderr});
    pthread_sigmask(SIG_SETMASK, early_start_is_active() ? &mask : signals_host_mask(), NULL);
    if (early_start_is_active()) {
        usage_forget_peak();
        note_inherited_memory(slot);
    }
    /* A report wants the lines before a crash, and the search wants no system calls. */
    if (context->c.keep_notes)
        setvbuf(stdout, NULL, _IONBF, 0);
    worker_body(context);
}

bool forked_spawn(struct worker *worker, void (*body)(struct worker_context *context),
                  struct error *error)
{
    struct worker_context *context = &worker->context;
    memset(context->slot, 0, sizeof *context->slot);
    release_freed_memory(worker);
    /* It is the same in a plain fork, whose files in /proc are slow to open for the first time. */
    if (!early_start_is_active())
        note_inherited_memory(context->slot);
    pid_t pid = subprocess_fork(&worker->process, error);
    if (pid == 0) {
        worker_body = body;
        signals_restore_in_worker();
        if (early_start_is_active()) {
            pthread_sigmask(SIG_SETMASK, signals_host_mask(), NULL);
            early_start_leave(begin, context);
        }
        begin(context);
    }
    return pid > 0;
}

static bool start(struct worker *worker, struct error *error)
{
    return forked_spawn(worker, work, error);
}

static bool has_ended(struct worker *worker)
{
    struct slot *slot = worker->context.slot;
    if (!worker->process.pid || !subprocess_reap(&worker->process))
        return !worker->process.pid;
    const struct record_state *state = worker_record(worker)->state;
    if (!state->has_escaped)
        crash_settle_handled_signal(&slot->crash, slot->case_number,
                                    state->verdict == VERDICT_VALID);
    return true;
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
