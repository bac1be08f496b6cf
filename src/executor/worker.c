#include "executor/worker.h"

#include "base/clock.h"
#include "coverage/cmp_patch.h"
#include "executor/properties.h"
#include "executor/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_KEPT = 32 << 10, OUTPUT_READS_PER_POLL = 16 };

void worker_init(struct worker *worker, struct shared *shared, const struct settings *settings,
                 size_t capacity)
{
    *worker = (struct worker){.settings = settings, .output_fd = -1};
    worker->slot = shared_alloc(shared, sizeof *worker->slot);
    worker->waking = shared_alloc(shared, sizeof *worker->waking);
    worker->c = (bd_case){.property = settings->property,
                          .record = record_create(shared, capacity),
                          .budget = capacity,
                          .words = settings->words,
                          .spec = settings->spec,
                          .max_input = settings->max_input};
    worker->reported = shared_alloc(shared, REPORTS_REMEMBERED * sizeof *worker->reported);
    if (!settings->ignores_leaks)
        worker->leaks = leaks_create(shared);
    backtrace_prepare();
}

void worker_free(struct worker *worker)
{
    worker_stop(worker);
    text_free(&worker->output);
}

/* ---- In the worker ---- */

static jmp_buf before_job;

static void redirect_streams(const struct settings *settings, int output_fd)
{
    int nothing = open("/dev/null", O_RDWR);
    if (!settings->shows_stdout)
        dup2(settings->shows_stderr ? nothing : output_fd, STDOUT_FILENO);
    dup2(output_fd, STDERR_FILENO);
    dup2(nothing, STDIN_FILENO);
    if (nothing > STDERR_FILENO)
        close(nothing);
    if (output_fd > STDERR_FILENO)
        close(output_fd);
}

static _Noreturn void work(struct worker *worker, pid_t supervisor, void (*job)(void *),
                           void *argument)
{
    struct slot *slot = worker->slot;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != supervisor)
        _exit(STATUS_ERROR);
    sigset_t mask = signals_restore_in_worker();
    crash_handler_install((struct watch){&slot->crash, &slot->stack_request, &slot->case_number,
                                         worker->c.record.state, worker->reporting,
                                         worker->reported});
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    /* A report wants the lines before a crash, and the search wants no system calls. */
    if (worker->c.keep_notes)
        setvbuf(stdout, NULL, _IONBF, 0);
    properties_run_setups();
    if (worker->settings->runtime)
        worker->settings->runtime->start(worker->c.meter, &slot->pauses);
    _setjmp(before_job);
    if (slot->crash.how == CRASH_NONE) {
        leaks_follow(&worker->leaks, worker->reporting != REPORT_NEW);
        slot->phase = PHASE_ENGINE;
        cmp_patch_switch(NULL);
        job(argument);
        slot->phase = PHASE_DONE;
        if (worker->settings->ends_by_exit)
            crash_exit_normally();
    }
    _exit(STATUS_PASSED);
}

static inline void enter_phase(struct slot *slot, enum phase phase)
{
    uint64_t number = atomic_load_explicit(&slot->case_number, memory_order_relaxed);
    atomic_store_explicit(&slot->case_number, number + 1, memory_order_release);
    atomic_store_explicit(&slot->phase, phase, memory_order_release);
}

/* A job keeps its state in shared memory, so it starts again as it would in a new process. */
static _Noreturn void park_or_end(const struct worker *worker)
{
    struct slot *slot = worker->slot;
    if (slot->crash.how != CRASH_BY_THROW || !slot->crash.thrown.is_survived)
        _exit(STATUS_PASSED);
    slot->is_parked = true;
    kill(getppid(), SIGCHLD);
    while (sem_wait(worker->waking) != 0)
        continue;
    _longjmp(before_job, 1);
}

enum verdict worker_run_case(struct worker *worker, struct source *source)
{
    struct slot *slot = worker->slot;
    enter_phase(slot, PHASE_CASE);
    enum verdict verdict = case_run(&worker->c, source);
    /* UndefinedBehaviorSanitizer reports and then lets the case go on. */
    if (UNLIKELY(verdict >= VERDICT_FAILED || slot->crash.how != CRASH_NONE || crash_is_in_child()))
        park_or_end(worker);
    enter_phase(slot, PHASE_ENGINE);
    if (UNLIKELY(worker->leaks.checks == LEAKS_CHECKED) && leaks_suspected() &&
        leaks_found(&slot->crash.frames) && crash_claim(CRASH_BY_LEAK))
        _exit(STATUS_PASSED);
    return verdict;
}

/* ---- In the supervisor ---- */

static void close_output(struct worker *worker)
{
    if (worker->output_fd >= 0)
        close(worker->output_fd);
    worker->output_fd = -1;
}

static void begin_watch(struct worker *worker, pid_t pid)
{
    worker->pid = pid;
    worker->output.size = 0;
    worker->limit = LIMIT_NONE;
    worker->case_seen = worker->memory_seen = worker->warm_ups_seen = 0;
    worker->case_seconds = worker->excused_seconds = 0;
    worker->looked_at = clock_seconds();
}

/* Returns false if there is no parked worker, or none any more. Its runtime's threads have gone on,
 * so the reprieve is left to them. */
static bool wake(struct worker *worker)
{
    struct slot *slot = worker->slot;
    pid_t pid = worker->parked;
    worker->parked = 0;
    if (!pid || waitpid(pid, NULL, WNOHANG) != 0) {
        close_output(worker);
        return false;
    }
    memset(&slot->stack_request, 0, sizeof slot->stack_request);
    memset(&slot->crash, 0, sizeof slot->crash);
    slot->phase = PHASE_ENGINE;
    slot->case_number = 0;
    slot->is_parked = false;
    record_clear(&worker->c.record);
    begin_watch(worker, pid);
    sem_post(worker->waking);
    return true;
}

bool worker_start(struct worker *worker, void (*job)(void *), void *argument, struct error *error)
{
    int ends[2];
    if (wake(worker))
        return true;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_set(error, "cannot start a worker: pipe: %s", strerror(errno));
    memset(worker->slot, 0, sizeof *worker->slot);
    sem_init(worker->waking, true, 0);
    record_clear(&worker->c.record);
    /* The worker must not inherit the host's buffered output and write it again. */
    fflush(NULL);
    pid_t supervisor = getpid();
    pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        redirect_streams(worker->settings, ends[1]);
        work(worker, supervisor, job, argument);
    }
    if (pid < 0)
        error_set(error, "cannot start a worker: fork: %s", strerror(errno));
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
        return false;
    }
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    worker->output_fd = ends[0];
    begin_watch(worker, pid);
    return true;
}

static void read_output(struct worker *worker)
{
    struct text *output = &worker->output;
    char block[64 << 10];
    for (int reads = 0; worker->output_fd >= 0 && reads < OUTPUT_READS_PER_POLL; reads++) {
        ssize_t size = read(worker->output_fd, block, sizeof block);
        if (size == 0)
            close_output(worker);
        if (size <= 0)
            return;
        if (worker->settings->shows_stderr)
            file_write_fd(STDERR_FILENO, block, (size_t)size);
        text_append(output, block, (size_t)size);
        if (output->size > 2 * (size_t)OUTPUT_KEPT) {
            memmove(output->data, output->data + output->size - OUTPUT_KEPT, OUTPUT_KEPT + 1);
            output->size = OUTPUT_KEPT;
        }
    }
}

static bool reap(struct worker *worker, int options)
{
    pid_t reaped = 0;
    do
        reaped = waitpid(worker->pid, &worker->status, options);
    while (reaped < 0 && errno == EINTR);
    if (reaped == 0)
        return false;
    read_output(worker);
    close_output(worker);
    worker->pid = 0;
    return true;
}

static void wait_among(struct worker *const *workers, size_t count, double seconds)
{
    struct pollfd outputs[MAX_JOBS + 1];
    for (size_t i = 0; i < count; i++)
        outputs[i] = (struct pollfd){.fd = workers[i]->output_fd, .events = POLLIN};
    signals_wait(outputs, count, seconds);
    for (size_t i = 0; i < count; i++)
        if (outputs[i].revents)
            read_output(workers[i]);
}

void worker_wait_for_any(const struct poll_set *poll_set, double seconds)
{
    wait_among(poll_set->workers, poll_set->count, seconds);
}

bool worker_has_ended(struct worker *worker)
{
    if (worker->pid && worker->slot->is_parked) {
        read_output(worker);
        worker->parked = worker->pid;
        worker->pid = worker->status = 0;
    }
    return !worker->pid || reap(worker, WNOHANG);
}

bool worker_wait(struct worker *worker, double seconds)
{
    if (worker->pid && worker->poll_set)
        worker_wait_for_any(worker->poll_set, seconds);
    else if (worker->pid)
        wait_among(&worker, 1, seconds);
    return worker_has_ended(worker);
}

void worker_join(struct worker *worker, struct poll_set *poll_set)
{
    poll_set->workers[poll_set->count++] = worker;
    worker->poll_set = poll_set;
}

void worker_stop(struct worker *worker)
{
    if (worker->parked) {
        kill(worker->parked, SIGKILL);
        while (waitpid(worker->parked, NULL, 0) < 0 && errno == EINTR)
            continue;
        close_output(worker);
        worker->parked = 0;
    }
    if (!worker->pid)
        return;
    kill(worker->pid, SIGKILL);
    worker->limit = LIMIT_STOPPED;
    reap(worker, 0);
}

double worker_cpu_seconds(const struct worker *worker)
{
    clockid_t clock = 0;
    struct timespec used = {0};
    pid_t pid = worker->pid ? worker->pid : worker->parked;
    if (pid && clock_getcpuclockid(pid, &clock) == 0)
        clock_gettime(clock, &used);
    return (double)used.tv_sec + (double)used.tv_nsec * 1e-9;
}
