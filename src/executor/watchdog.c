#include "executor/watchdog.h"

#include "base/clock.h"
#include "executor/signals.h"

#include <sys/syscall.h>
#include <unistd.h>

/* In seconds. */
#define LONGEST_POLL 0.1
#define BETWEEN_SAMPLES 50e-6
#define TIME_TO_ANSWER 0.02
#define TIME_TO_LEAVE_STACK 0.5
#define LONGEST_STARVATION 5.0     /* a request's wait for a case that gets no processor */
#define TIME_TO_SEEK_CHILDREN 0.01 /* a case that sleeps for longer may be waiting for one */
#define SHORTEST_POLL 0.001
#define TIME_TO_REPORT 30.0 /* a sanitizer symbolises its report inside the worker */
#define LONGEST_EXCUSE 30.0 /* of one case, for a runtime's or a grammar's own work */
/* A case that would pass --memory within this is left to do so, and is no timeout. */
#define TIME_TO_FILL_MEMORY 10.0
#define FASTEST_GROWTH 4e9 /* of a process, in bytes a second */

/* A case that has timed out is sampled more, as that names a finding. */
enum { FEWEST_SAMPLES = 16, SAMPLES_PER_SECOND_OF_TIMEOUT = 1000, MOST_SAMPLES = 256 };

static uint64_t private_memory(const struct worker *worker)
{
    pid_t pid = worker_subject_process(worker);
    uint64_t memory = usage_private_memory(pid);
    uint64_t inherited = pid == worker->process.pid ? worker->context.slot->inherited_memory : 1;
    return inherited ? memory - MIN(inherited, memory) : 0;
}

/* ---- Requests for the stack ---- */

static bool is_in_watched_case(const struct worker *worker)
{
    return worker->process.pid && worker->context.slot->case_number == worker->watchdog.case_seen;
}

static double cpu_seconds(const struct worker *worker)
{
    return usage_cpu_seconds(worker_subject_process(worker));
}

static bool is_starved(const struct worker *worker, double cpu_before)
{
    return usage_is_runnable(worker_subject_process(worker)) &&
           cpu_seconds(worker) - cpu_before < TIME_TO_ANSWER / 2;
}

/* Returns whether the case answered in time, and went on. */
static bool request_stack(struct worker *worker, double seconds)
{
    const struct stack_request *stack_request = &worker->context.slot->stack_request;
    unsigned before = stack_request->answers;
    double start = clock_seconds();
    double cpu_before = cpu_seconds(worker);
    pid_t pid = worker_subject_process(worker);
    syscall(SYS_tgkill, pid, pid, STACK_REQUEST_SIGNAL);
    do
        worker_wait(worker, BETWEEN_SAMPLES);
    while (is_in_watched_case(worker) && stack_request->answers == before &&
           (clock_seconds() < start + seconds ||
            (clock_seconds() < start + LONGEST_STARVATION && is_starved(worker, cpu_before))));
    return is_in_watched_case(worker) && stack_request->answers != before;
}

static bool sample(struct worker *worker, unsigned count)
{
    struct stack_request *stack_request = &worker->context.slot->stack_request;
    stack_request->is_final = false;
    stack_request->answers = 0;
    stack_request->frames.depth = 0;
    *stack_request->frames.named = '\0';
    stack_request->case_number = worker->watchdog.case_seen;
    /* A signal would wake a native case that sleeps. A runtime's first answer has code to load. */
    bool is_native = !worker->context.settings->executor->is_managed;
    for (unsigned i = 0; i < count; i++)
        if (!is_in_watched_case(worker) ||
            worker->context.slot->unsampled_case == worker->watchdog.case_seen ||
            (is_native && !usage_is_runnable(worker_subject_process(worker))) ||
            !request_stack(worker, is_native ? TIME_TO_ANSWER : TIME_TO_LEAVE_STACK))
            return false;
    return true;
}

/* A case that finishes just in time is spared, and one that blocks signals is killed. */
static void end_case(struct worker *worker, enum limit limit, double grace)
{
    if (!is_in_watched_case(worker))
        return;
    worker->context.slot->stack_request.is_final = true;
    request_stack(worker, grace);
    bool was_killed = is_in_watched_case(worker);
    if (was_killed)
        worker_stop(worker);
    bool was_ended = was_killed || worker->context.slot->crash.how == CRASH_BY_WATCHDOG;
    if (was_ended && worker->context.slot->case_number == worker->watchdog.case_seen)
        worker->watchdog.limit = limit;
}

enum stack_sample watchdog_sample_stack(struct worker *worker)
{
    double cpu_before = cpu_seconds(worker);
    if (sample(worker, FEWEST_SAMPLES))
        return STACK_SAMPLE_TAKEN;
    return is_starved(worker, cpu_before) || !is_in_watched_case(worker) ? STACK_SAMPLE_MISSED
                                                                         : STACK_SAMPLE_BLOCKED;
}

void watchdog_cut(struct worker *worker)
{
    end_case(worker, LIMIT_CUT, TIME_TO_ANSWER);
}

/* ---- Limits ---- */

static bool runtime_was_busy(struct worker *worker)
{
    const struct runtime_pauses *pauses = &worker->context.slot->pauses;
    uint64_t before = worker->watchdog.warm_ups_seen;
    worker->watchdog.warm_ups_seen = pauses->warm_ups;
    return (worker->watchdog.warm_ups_seen != before || pauses->active) &&
           worker->context.slot->phase != PHASE_SETUP;
}

/* Adds the time in which the worker ran or slept, and leaves out that in which it waited for a
 * processor. The kernel tells of such a wait only once it is over, so a worker that is runnable now
 * is taken not to have slept. */
static void add_activity(struct watchdog *watchdog, struct activity now, double passed)
{
    double ran = MAX(now.cpu_seconds - watchdog->activity.cpu_seconds, 0);
    double queued = MAX(now.queued_seconds - watchdog->activity.queued_seconds, 0);
    double slept = now.is_runnable ? 0 : MAX(passed - ran - queued, 0);
    watchdog->active_seconds += ran + slept * (1 - now.peer_delay);
    watchdog->watched_seconds += passed;
    watchdog->case_seconds = MIN(watchdog->active_seconds, watchdog->watched_seconds);
}

/* A case's time is added up from the supervisor's own short sleeps. So time for which both were
 * suspended, or the supervisor was busy, is never held against it. */
static void add_time(struct worker *worker, double passed)
{
    struct watchdog *watchdog = &worker->watchdog;
    uint64_t number = worker->context.slot->case_number;
    bool is_excused = runtime_was_busy(worker);
    watchdog->setup_seconds += is_excused ? passed : 0;
    is_excused |= worker_record(worker)->state->is_generating;
    pid_t pid = worker_subject_process(worker);
    bool is_new = number != watchdog->case_seen || pid != watchdog->process_seen;
    struct activity now =
        usage_activity(pid, !is_new && watchdog->watched_seconds + passed > TIME_TO_SEEK_CHILDREN);
    if (is_new)
        watchdog->case_seconds = watchdog->excused_seconds = watchdog->active_seconds =
            watchdog->watched_seconds = 0;
    else if (is_excused && watchdog->excused_seconds < LONGEST_EXCUSE)
        watchdog->excused_seconds += passed;
    else
        add_activity(watchdog, now, passed);
    now.cpu_seconds =
        is_new ? now.cpu_seconds : MAX(now.cpu_seconds, watchdog->activity.cpu_seconds);
    watchdog->activity = now;
    watchdog->case_seen = number;
    watchdog->process_seen = pid;
    if (worker->context.slot->phase == PHASE_SETUP)
        watchdog->setup_seconds = watchdog->case_seconds;

    const struct record_state *state = worker_record(worker)->state;
    watchdog->is_drawing = state->excess != watchdog->excess_seen;
    watchdog->excess_seen = state->excess;
}

static bool is_overdue(const struct worker *worker)
{
    double allowed = worker->context.settings->timeout;
    const struct slot *slot = worker->context.slot;
    if (slot->crash.how == CRASH_BY_SANITIZER || slot->crash.is_reported ||
        slot->phase >= PHASE_EXIT)
        allowed += TIME_TO_REPORT;
    /* Cases have odd numbers, and so does a worker's exit. */
    return worker->watchdog.case_seen % 2 && worker->watchdog.case_seconds > allowed;
}

/* In bytes for each second of the case, over at least the last quarter of a timeout. */
static double measure_growth(struct worker *worker, uint64_t memory)
{
    struct memory_mark *marks = worker->watchdog.marks;
    struct memory_mark now = {worker->watchdog.case_seconds, (double)memory};
    if (now.seconds == 0)
        marks[0] = marks[1] = now;
    if (now.seconds - marks[1].seconds >= worker->context.settings->timeout / 4) {
        marks[0] = marks[1];
        marks[1] = now;
    }
    return now.seconds > 0 ? (now.bytes - marks[0].bytes) / (now.seconds - marks[0].seconds) : 0;
}

static void apply_limits(struct worker *worker, double passed)
{
    const struct exec_settings *settings = worker->context.settings;
    uint64_t memory = private_memory(worker);
    worker->watchdog.is_growing =
        memory > settings->memory / 2 && memory > worker->watchdog.memory_seen;
    worker->watchdog.memory_seen = memory;
    add_time(worker, MIN(passed, MIN(2 * LONGEST_POLL, settings->timeout / 4)));
    double growth = measure_growth(worker, memory);
    if (memory > settings->memory) {
        sample(worker, FEWEST_SAMPLES);
        worker->watchdog.is_lasting =
            is_in_watched_case(worker) && private_memory(worker) > settings->memory;
        end_case(worker, LIMIT_MEMORY, TIME_TO_LEAVE_STACK);
        /* Memory that stays in use from case to case is no one case's fault. */
        if (worker->process.pid && private_memory(worker) > settings->memory)
            worker_stop(worker);
    } else if (is_overdue(worker) && growth * TIME_TO_FILL_MEMORY < (double)settings->memory) {
        double samples = settings->timeout * SAMPLES_PER_SECOND_OF_TIMEOUT;
        sample(worker, (unsigned)MIN(MAX(samples, FEWEST_SAMPLES), MOST_SAMPLES));
        end_case(worker, LIMIT_TIME, TIME_TO_LEAVE_STACK);
    }
}

/* A worker tells of a peak that no look has seen, but only a look can get its stack. */
double watchdog_period(const struct worker *worker)
{
    const struct exec_settings *settings = worker->context.settings;
    const struct watchdog *watchdog = &worker->watchdog;
    double room = watchdog->is_growing ? (double)settings->memory - (double)watchdog->memory_seen
                                       : (double)settings->memory / 2;
    return MIN(MIN(settings->timeout / 8, MAX(room / FASTEST_GROWTH, SHORTEST_POLL)), LONGEST_POLL);
}

/* Output and other workers can wake the supervisor far more often. */
void watchdog_look(struct worker *worker, double period)
{
    double passed = clock_seconds() - worker->watchdog.looked_at;
    if (passed >= period / 2) {
        worker->watchdog.looked_at += passed;
        apply_limits(worker, passed);
    }
}

bool watchdog_wait(struct worker *worker)
{
    if (!worker_wait(worker, watchdog_period(worker)))
        watchdog_look(worker, watchdog_period(worker));
    if (signals_interrupted())
        worker_stop(worker);
    return !worker->process.pid;
}
