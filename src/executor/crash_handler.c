#include "executor/crash_handler.h"

#include "base/hash.h"
#include "base/msan.h"
#include "base/process.h"
#include "coverage/object.h"
#include "executor/frameworks.h"
#include "executor/sanitizers.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/prctl.h>
#include <unistd.h>

bool crash_is_in_child;

static struct crash_watch watched; /* its `crash` is NULL outside a worker */
static pid_t watched_pid;
static uintptr_t stack_base;
static _Atomic bool *report_flag;
static bool is_done, is_run;
static THREAD_LOCAL bool is_workers_own_thread;
static void (*between_exit_handlers)(void);
static sem_t stack_requested;
static _Atomic bool has_server; /* a thread waits for that */

/* The linker's wrapper gets bediv's own calls too, and must let those through. The compiler does
 * not know that such a call can come back to this file. */
static THREAD_LOCAL volatile bool is_setting_action;

static void set_action(int number, const struct sigaction *action, struct sigaction *old)
{
    bool was_setting = is_setting_action;
    is_setting_action = true;
    sigaction(number, action, old);
    is_setting_action = was_setting;
}

static bool claim(enum crash_cause how)
{
    enum crash_cause untold = CRASH_NONE;
    if (!watched.crash || !atomic_compare_exchange_strong(&watched.crash->how, &untold, how))
        return false;
    watched.crash->after_failure = watched.record->verdict == VERDICT_FAILED;
    watched.crash->in_other_thread = !is_workers_own_thread && !crash_is_in_child;
    return true;
}

bool crash_claim(enum crash_cause how)
{
    return (!crash_is_in_child || how == CRASH_BY_SANITIZER || how == CRASH_BY_LEAK) && claim(how);
}

/* For a thread that has more to write after the cause. It is counted before it gives that, so any
 * thread that sees the cause knows to wait. */
static _Atomic unsigned writers;
static THREAD_LOCAL bool is_writer;

static bool claim_to_write(enum crash_cause how)
{
    writers++;
    if (crash_claim(how))
        return is_writer = true;
    writers--;
    return false;
}

static void await_writers(void)
{
    enum { MILLISECONDS_FOR_STACK = 1000, MILLISECONDS_FOR_REPORT = 11000 };
    for (int waited = 0;
         writers > is_writer &&
         waited < (watched.crash->is_reported ? MILLISECONDS_FOR_REPORT : MILLISECONDS_FOR_STACK);
         waited++)
        usleep(1000);
}

void crash_end_worker(int status)
{
    await_writers();
    process_exit(status);
}

void crash_record(enum crash_cause how, const struct thrown *thrown, const char *frames)
{
    if (!crash_claim(how))
        return;
    backtrace_name(&watched.crash->frames, frames);
    if (thrown)
        watched.crash->thrown = *thrown;
    watched.crash->is_survived = thrown && thrown->is_survived;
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

/* After a call through a bad pointer, the unwinder has no code to start from. So it starts from
 * that call. */
static void return_from_bad_call(uintptr_t address, mcontext_t *registers)
{
#if defined(__x86_64__)
    greg_t *saved = registers->gregs;
    if (address != (uintptr_t)saved[REG_RIP])
        return;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    uintptr_t caller = *(const uintptr_t *)saved[REG_RSP];
    if (object_find(caller, &(struct object){0})) {
        saved[REG_RIP] = (greg_t)caller - 1;
        saved[REG_RSP] += (greg_t)sizeof caller;
    }
#elif defined(__aarch64__)
    enum { LINK_REGISTER = 30, CALL_SIZE = 4 };
    if (address == registers->pc)
        registers->pc = registers->regs[LINK_REGISTER] - CALL_SIZE;
#else
    (void)address, (void)registers;
#endif
}

static void note_signal(int number, const siginfo_t *info, ucontext_t *context, const void *from)
{
    mcontext_t registers = context->uc_mcontext;
    watched.crash->signal = number;
    if (info->si_code > 0 && (number == SIGSEGV || number == SIGBUS)) {
        note_bad_access((uintptr_t)info->si_addr, context);
        return_from_bad_call((uintptr_t)info->si_addr, &context->uc_mcontext);
    }
    backtrace_take(&watched.crash->frames, from, true);
    context->uc_mcontext = registers;
}

/* ---- The program's own handlers ---- */

static const int fatal_signals[] = {SIGSEGV, SIGBUS,  SIGILL,  SIGFPE,
                                    SIGABRT, SIGTRAP, SIGSYS,  SIGINT,
                                    SIGTERM, SIGHUP,  SIGPIPE, STACK_REQUEST_SIGNAL};

static sighandler_t of_sanitizers[NSIG];
static struct sigaction replaced[NSIG];
static bool is_subjects[NSIG];
static _Atomic unsigned passed; /* how many signals those have had */

/* In a child of the subject, a signal can come before even the fork handler has run. */
static bool reraises_in_child(int number)
{
    if (getpid() == watched_pid)
        return false;
    set_action(number, &replaced[number], NULL);
    raise(number);
    return true;
}

static bool is_pending(int number)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, number);
}

static void call_replaced(int number, siginfo_t *info, void *context)
{
    MSAN_IN_SUBJECT;
    if (replaced[number].sa_flags & SA_SIGINFO)
        replaced[number].sa_sigaction(number, info, context);
    else
        replaced[number].sa_handler(number);
}

/* Returns whether the program has dealt with the signal. Its handler may instead end the process
 * in a way that leaves no stack, so that is taken first, unless such signals are common. */
static bool passes_to_subject(int number, siginfo_t *info, void *context, const void *from)
{
    enum { MOST_STACKS_TAKEN = 64 };
    const struct sigaction *theirs = &replaced[number];
    if (!is_subjects[number] || frameworks_have_raised(number))
        return false;
    if (theirs->sa_flags & (int)SA_RESETHAND)
        is_subjects[number] = false;
    if (watched.crash->how == CRASH_NONE && (passed++ < MOST_STACKS_TAKEN || number == SIGABRT)) {
        note_signal(number, info, context, from);
        watched.crash->handled_in = *watched.case_number;
    }
    call_replaced(number, info, context);
    /* After abort, the signal comes again with no handler. */
    watched.crash->handled_in *= number == SIGABRT;
    struct sigaction now = {0};
    set_action(number, NULL, &now);
    bool is_default = now.sa_handler == SIG_DFL || (is_run && theirs->sa_handler == SIG_DFL);
    return !is_default || (info->si_code <= 0 && !is_pending(number));
}

/* ---- Requests for the stack ---- */

static bool is_case_requested(void)
{
    return watched.stack_request->case_number == *watched.case_number;
}

static void answer(bool is_final)
{
    if (is_final)
        process_exit(STATUS_FAILED);
    watched.stack_request->answers++;
}

static void on_stack_request(int number, siginfo_t *info, void *context)
{
    struct stack_request *stack_request = watched.stack_request;
    int saved_errno = errno;
    MSAN_IN_ENGINE;
    bool is_ours = !reraises_in_child(number);
    if (is_ours && info->si_pid != watched.supervisor) {
        passes_to_subject(number, info, context, __builtin_return_address(0));
        is_ours = false;
    }
    is_ours &= is_case_requested();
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

/* ---- Signals, sanitizers and exit ---- */

static bool is_new_stack(const struct backtrace *frames, size_t compared)
{
    uint64_t hash =
        hash_bytes(frames->items, MIN(frames->depth, compared) * sizeof *frames->items, 0);
    uint64_t *known = &watched.reported[hash % REPORTS_REMEMBERED];
    bool is_new = *known != hash;
    *known = hash;
    return is_new;
}

/* Stacks are compared far enough to reach the subject's top frames through a sanitizer's own. */
static bool wants_report(void)
{
    enum { OF_SIGNAL = 5, OF_SANITIZER = 12 };
    size_t compared = watched.crash->how == CRASH_BY_SIGNAL ? OF_SIGNAL : OF_SANITIZER;
    return watched.reporting == REPORT_ALL ||
           (watched.reporting == REPORT_NEW && is_new_stack(&watched.crash->frames, compared));
}

/* The C library's own, which no sanitizer stands in for. */
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

/* A sanitizer's handler says more of a bad access, such as whether it was a write. That of
 * ThreadSanitizer cannot run within ours. Then this returns true, and the access is made again. */
static bool passes_to_sanitizer(int number, siginfo_t *info, void *context)
{
    sighandler_t handler = replaced[number].sa_handler;
    bool must_recur = __tsan_get_current_report != NULL;
    if (handler == SIG_DFL || handler == SIG_IGN || handler != of_sanitizers[number] ||
        frameworks_have_raised(number) || watched.record->is_leaving ||
        (watched.crash->stack_overflowed && !watched.reports_overflows) ||
        (must_recur && info->si_code <= 0) || !wants_report())
        return false;
    watched.crash->is_reported = true;
    if (must_recur)
        return __sigaction(number, &replaced[number], NULL) == 0;
    call_replaced(number, info, context);
    return false;
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    MSAN_IN_ENGINE;
    if (reraises_in_child(number))
        return;
    bool asks_to_stop = number == SIGINT || number == SIGTERM || number == SIGHUP;
    if (asks_to_stop && info->si_pid != getpid()) {
        crash_claim(CRASH_BY_INTERRUPT);
    } else if ((asks_to_stop && replaced[number].sa_handler == SIG_IGN) ||
               passes_to_subject(number, info, context, __builtin_return_address(0))) {
        return;
    } else if (claim_to_write(CRASH_BY_SIGNAL)) {
        /* A handler that raises its signal again has seen the first stack. */
        if (!is_run || !watched.crash->handled_in)
            note_signal(number, info, context, __builtin_return_address(0));
        if (passes_to_sanitizer(number, info, context))
            return;
    }
    crash_end_worker(STATUS_FAILED);
}

/* The sanitizer goes on to print its report. At a worker's exit the one that ends it is
 * LeakSanitizer, whose report leaks.c reads. */
static void on_sanitizer(enum sanitizer sanitizer, const void *from)
{
    if (is_done && sanitizer == SANITIZER_UNKNOWN)
        return;
    if (report_flag)
        *report_flag = true;
    if (!claim_to_write(CRASH_BY_SANITIZER))
        return;
    watched.crash->is_about_line = sanitizer == SANITIZER_MEMORY || sanitizer == SANITIZER_THREAD;
    sanitizers_take_stacks(sanitizer, from, &watched.crash->frames, &watched.crash->allocation);
    if (!wants_report())
        process_exit(STATUS_FAILED);
    is_writer = false;
    writers--;
}

void crash_of_allocation(size_t size, const void *from)
{
    MSAN_IN_ENGINE;
    if (!claim_to_write(CRASH_BY_ALLOCATION))
        return;
    watched.crash->size = size;
    backtrace_take(&watched.crash->frames, from, false);
    process_exit(STATUS_FAILED);
}

/* It runs before the exit handlers that the program had, so a case's exit never reaches those. */
static void on_exit_call(int status, void *unused)
{
    MSAN_IN_ENGINE;
    (void)unused;
    if (is_done && !crash_is_in_child) {
        if (between_exit_handlers)
            between_exit_handlers();
        return;
    }
    if (claim_to_write(CRASH_BY_EXIT))
        backtrace_take(&watched.crash->frames, __builtin_return_address(0), false);
    fflush(stdout);
    crash_end_worker(status);
}

/* ---- The subject's children ---- */

static struct sigaction of_child[NSIG];

/* A harness may expect its child to crash, as a death test does. A whole program's child is a part
 * of the subject. */
static bool is_crash_in_child(int number)
{
    return is_run && (number == SIGSEGV || number == SIGBUS || number == SIGILL ||
                      number == SIGFPE || number == SIGABRT);
}

static void on_signal_in_child(int number, siginfo_t *info, void *context)
{
    MSAN_IN_ENGINE;
    bool is_assertion = frameworks_have_raised(number);
    bool is_own_crash =
        is_crash_in_child(number) && (info->si_code > 0 || info->si_pid == getpid());
    if (is_assertion && report_flag)
        *report_flag = true;
    if ((is_assertion || is_own_crash) && claim(CRASH_BY_SIGNAL))
        note_signal(number, info, context, __builtin_return_address(0));
    if (is_assertion)
        process_exit(STATUS_FAILED);
    set_action(number, &of_child[number], NULL);
    raise(number);
}

/* A child may end as it likes, but not by such a crash or by a test framework's assertion. */
static void watch_child(void)
{
    MSAN_IN_ENGINE;
    for (size_t i = 0; i < LENGTH(fatal_signals) && (watched.crash || report_flag); i++) {
        int number = fatal_signals[i];
        struct sigaction old = {0};
        bool is_fatal = is_crash_in_child(number) && replaced[number].sa_handler == SIG_DFL;
        if (frameworks_raise(number) || is_fatal)
            set_action(number,
                       &(struct sigaction){.sa_sigaction = on_signal_in_child,
                                           .sa_flags = SA_SIGINFO | SA_ONSTACK},
                       &old);
        if (old.sa_sigaction != on_signal_in_child)
            of_child[number] = old;
    }
}

void crash_flag_reports(_Atomic bool *flag)
{
    static bool follows_forks;
    follows_forks = follows_forks || pthread_atfork(NULL, NULL, watch_child) == 0;
    sanitizers_watch(on_sanitizer);
    report_flag = flag;
}

/* A child has the signal handlers that it would have without bediv, and ends with the worker. The
 * kernel ties that to the thread that forked, so a child of any other thread is left alone. */
static void on_fork_in_child(void)
{
    if (watched.serves_runs && !is_run) {
        is_run = true;
        watched_pid = getpid();
        return;
    }
    if (crash_is_in_child)
        return;
    MSAN_IN_ENGINE;
    crash_is_in_child = true;
    writers = 0;
    if (is_workers_own_thread)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (size_t i = 0; i < LENGTH(fatal_signals); i++) {
        struct sigaction now = {0};
        set_action(fatal_signals[i], NULL, &now);
        if (now.sa_sigaction == on_signal || now.sa_sigaction == on_stack_request)
            set_action(fatal_signals[i], &replaced[fatal_signals[i]], NULL);
    }
    watch_child();
}

/* ---- A worker's start and end ---- */

void crash_handler_note_sanitizers(void)
{
    sanitizers_watch(on_sanitizer);
    for (size_t i = 0; i < LENGTH(fatal_signals); i++) {
        struct sigaction action = {0};
        set_action(fatal_signals[i], NULL, &action);
        of_sanitizers[fatal_signals[i]] = action.sa_handler;
    }
}

/* Returns whether the program has a handler of its own, which then keeps its mask. */
static bool take_signal(int number)
{
    struct sigaction *old = &replaced[number];
    set_action(number, NULL, old);
    if (watched.unhandled_signals >> number & 1)
        return false;
    if (frameworks_is_cmocka((uintptr_t)old->sa_handler))
        *old = (struct sigaction){.sa_handler = SIG_DFL};
    if (old->sa_handler == SIG_IGN && (number == SIGHUP || number == SIGPIPE))
        return false;
    is_subjects[number] = old->sa_handler != SIG_DFL && old->sa_handler != SIG_IGN &&
                          old->sa_handler != of_sanitizers[number];
    struct sigaction ours = is_subjects[number] ? *old : (struct sigaction){.sa_flags = SA_RESTART};
    ours.sa_sigaction = number == STACK_REQUEST_SIGNAL ? on_stack_request : on_signal;
    ours.sa_flags = (ours.sa_flags & (SA_NODEFER | SA_RESTART)) | SA_ONSTACK | SA_SIGINFO;
    set_action(number, &ours, NULL);
    return is_subjects[number];
}

void crash_handler_install(struct crash_watch watch)
{
    enum { SMALLEST_STACK = 32 << 10 };
    static char handler_stack[256 << 10];
    watched = watch;
    watched_pid = getpid();
    is_workers_own_thread = true;
    stack_base = (uintptr_t)__builtin_frame_address(0);
    bool has_handlers = false;
    for (size_t i = 0; i < LENGTH(fatal_signals); i++)
        has_handlers |= take_signal(fatal_signals[i]);
    stack_t stack = {0};
    if (!has_handlers || sigaltstack(NULL, &stack) != 0 || stack.ss_size < SMALLEST_STACK)
        sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    sanitizers_watch(on_sanitizer);
    if (!watch.serves_runs)
        on_exit(on_exit_call, NULL);
    pthread_atfork(NULL, NULL, on_fork_in_child);
}

bool crash_handler_step_aside(int number)
{
    if (!is_run || is_setting_action || crash_is_in_child || getpid() != watched_pid)
        return false;
    MSAN_IN_ENGINE;
    struct sigaction now = {0};
    set_action(number, NULL, &now);
    if (now.sa_sigaction != on_signal && now.sa_sigaction != on_stack_request)
        return false;
    set_action(number, &replaced[number], NULL);
    return true;
}

void crash_handler_step_in(int number)
{
    MSAN_IN_ENGINE;
    int saved_errno = errno;
    take_signal(number);
    errno = saved_errno;
}

/* The handlers run on a stack of their own. */
void crash_note_exit_of_run(void)
{
    stack_t stack = {0};
    if (passed && is_workers_own_thread && sigaltstack(NULL, &stack) == 0 &&
        !(stack.ss_flags & SS_ONSTACK))
        watched.crash->handled_in = 0;
}

void crash_settle_handled_signal(struct crash_info *crash, uint64_t case_number, bool may_be_cause)
{
    if (!crash->handled_in || crash->how != CRASH_NONE)
        return;
    if (crash->handled_in == case_number && may_be_cause)
        crash->how = CRASH_BY_SIGNAL;
    else
        crash->frames.depth = 0;
}

void crash_exit_normally(void (*between)(void))
{
    is_done = true;
    between_exit_handlers = between;
    msan_switch(false);
    exit(STATUS_PASSED);
}
