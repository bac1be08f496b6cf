#include "executor/crash_handler.h"

#include "base/hash.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <unistd.h>

__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));
EXPORTED void __asan_on_error(void);
EXPORTED void __ubsan_on_report(void);
EXPORTED void __tsan_on_report(const void *report);

static struct crash_watch watched; /* its `crash` is NULL outside a worker */
static pid_t watched_pid;
static uintptr_t stack_base;
static _Atomic size_t sanitizer_reports;
static bool is_done;
static sem_t stack_requested;
static _Atomic bool has_server; /* a thread waits for that */

bool crash_claim(enum crash_cause how)
{
    enum crash_cause untold = CRASH_NONE;
    if (!watched.crash || !atomic_compare_exchange_strong(&watched.crash->how, &untold, how))
        return false;
    watched.crash->after_failure = watched.record->verdict == VERDICT_FAILED;
    return true;
}

void crash_record(enum crash_cause how, const struct thrown *thrown, const char *frames)
{
    if (!crash_claim(how))
        return;
    backtrace_name(&watched.crash->frames, frames);
    if (thrown)
        watched.crash->thrown = *thrown;
}

static bool is_near_stack_pointer(uintptr_t address, const ucontext_t *context)
{
    enum { NEAR = 64 << 10 };
#if defined(__x86_64__)
    uintptr_t pointer = (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
    uintptr_t pointer = context->uc_mcontext.sp;
#else
    uintptr_t pointer = 0;
    (void)context;
#endif
    return pointer && address - (pointer - NEAR) < 2 * (uintptr_t)NEAR;
}

static void note_bad_access(uintptr_t address, const ucontext_t *context)
{
    struct crash_info *crash = watched.crash;
    uintptr_t at_draw = watched.record->stack_at_draw;
    crash->address = address;
    crash->stack_overflowed = is_near_stack_pointer(address, context);
    crash->generator_recursed = crash->stack_overflowed && at_draw && address < stack_base &&
                                stack_base - at_draw > (stack_base - address) / 2;
}

/* In a child of the subject, a signal can come before even the fork handler has run. */
static bool reraises_in_child(int number)
{
    if (getpid() == watched_pid)
        return false;
    signal(number, SIG_DFL);
    raise(number);
    return true;
}

static bool is_case_requested(void)
{
    return watched.stack_request->case_number == *watched.case_number;
}

static void answer(bool is_final)
{
    if (is_final)
        _exit(STATUS_FAILED);
    watched.stack_request->answers++;
}

static void on_stack_request(int number)
{
    struct stack_request *stack_request = watched.stack_request;
    int saved_errno = errno;
    bool is_ours = !reraises_in_child(number) && is_case_requested();
    if (is_ours && has_server) {
        sem_post(&stack_requested);
    } else if (is_ours) {
        bool is_final = stack_request->is_final;
        if (is_final)
            crash_claim(CRASH_BY_WATCHDOG);
        backtrace_sample(&stack_request->frames, __builtin_return_address(0),
                         !stack_request->answers);
        answer(is_final);
    }
    errno = saved_errno;
}

/* The case runs on meanwhile. If it ends in time, the worker does not. */
void crash_serve_stack_requests(void (*sample)(struct backtrace *frames, bool is_first))
{
    struct stack_request *stack_request = watched.stack_request;
    sem_init(&stack_requested, false, 0);
    has_server = true;
    for (;;) {
        if (sem_wait(&stack_requested) != 0 || !is_case_requested())
            continue;
        bool is_final = stack_request->is_final;
        sample(&stack_request->frames, !stack_request->answers);
        answer(is_final && is_case_requested() && crash_claim(CRASH_BY_WATCHDOG));
    }
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    static THREAD_LOCAL bool first_here;
    if (reraises_in_child(number))
        return;
    bool asks_to_stop = number == SIGINT || number == SIGTERM || number == SIGHUP;
    if (asks_to_stop && info->si_pid != getpid()) {
        crash_claim(CRASH_BY_INTERRUPT);
    } else if (crash_claim(CRASH_BY_SIGNAL)) {
        first_here = true;
        watched.crash->signal = number;
        if (info->si_code > 0 && (number == SIGSEGV || number == SIGBUS))
            note_bad_access((uintptr_t)info->si_addr, context);
        backtrace_take(&watched.crash->frames, __builtin_return_address(0), true);
    } else if (!first_here && watched.crash->how == CRASH_BY_SIGNAL) {
        sleep(1); /* another thread is taking its stack, and will end the process */
    }
    _exit(STATUS_FAILED);
}

static bool is_new_stack(const struct backtrace *frames)
{
    enum { COMPARED = 7 }; /* enough to reach the subject's top frames through a sanitizer's own */
    uint64_t hash =
        hash_bytes(frames->items, MIN(frames->depth, COMPARED) * sizeof *frames->items, 0);
    uint64_t *known = &watched.reported[hash % REPORTS_REMEMBERED];
    bool is_new = *known != hash;
    *known = hash;
    return is_new;
}

/* The sanitizer goes on to print its report. */
static void on_sanitizer(const void *from)
{
    sanitizer_reports++;
    if (!crash_claim(CRASH_BY_SANITIZER) || !from)
        return;
    backtrace_take(&watched.crash->frames, from, false);
    if (watched.reporting == REPORT_NONE ||
        (watched.reporting == REPORT_NEW && !is_new_stack(&watched.crash->frames)))
        _exit(STATUS_FAILED);
}

void __asan_on_error(void)
{
    on_sanitizer(__builtin_return_address(0));
}

void __ubsan_on_report(void)
{
    on_sanitizer(__builtin_return_address(0));
}

/* ThreadSanitizer holds locks here that the unwinder would need. Its report has the stacks. */
void __tsan_on_report(const void *report)
{
    (void)report;
    on_sanitizer(NULL);
}

size_t crash_sanitizer_reports(void)
{
    return sanitizer_reports;
}

static void on_sanitizer_death(void)
{
    on_sanitizer(__builtin_return_address(0));
}

/* Registered last, so it runs first, and the host program's exit handlers never run in a worker. */
static void on_exit_call(int status, void *unused)
{
    (void)unused;
    if (is_done)
        return;
    if (crash_claim(CRASH_BY_EXIT))
        backtrace_take(&watched.crash->frames, __builtin_return_address(0), false);
    fflush(stdout);
    _exit(status);
}

static THREAD_LOCAL bool is_workers_own_thread;

/* The subject's children end with the worker. The kernel ties that to the thread that forked, so a
 * child of any other thread is left alone. */
static void on_fork_in_child(void)
{
    if (watched.crash && is_workers_own_thread)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    watched.crash = NULL;
}

void crash_handler_install(struct crash_watch watch)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT,
                                  SIGTRAP, SIGSYS, SIGINT, SIGTERM};
    static const int unless_ignored[] = {SIGHUP, SIGPIPE};
    static char handler_stack[256 << 10];
    watched = watch;
    watched_pid = getpid();
    is_workers_own_thread = true;
    stack_base = (uintptr_t)__builtin_frame_address(0);
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_handler = on_stack_request, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaction(STACK_REQUEST_SIGNAL, &action, NULL);
    action.sa_sigaction = on_signal;
    action.sa_flags |= SA_SIGINFO;
    for (size_t i = 0; i < LENGTH(signals); i++)
        sigaction(signals[i], &action, NULL);
    for (size_t i = 0; i < LENGTH(unless_ignored); i++) {
        struct sigaction old;
        if (sigaction(unless_ignored[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(unless_ignored[i], &action, NULL);
    }
    if (__sanitizer_set_death_callback)
        __sanitizer_set_death_callback(on_sanitizer_death);
    on_exit(on_exit_call, NULL);
    pthread_atfork(NULL, NULL, on_fork_in_child);
}

void crash_exit_normally(void)
{
    is_done = true;
    exit(STATUS_PASSED);
}

bool crash_is_in_child(void)
{
    return !watched.crash;
}
