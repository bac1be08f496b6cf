#include "campaign/death.h"

#include "base/hash.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));
EXPORTED void __asan_on_error(void);
EXPORTED void __ubsan_on_report(void);
EXPORTED void __tsan_on_report(const void *report);

static struct watch watched; /* with no death outside a worker */
static pid_t watched_pid;
static uintptr_t stack_base;
static _Atomic size_t sanitizer_reports;
static bool is_done;
static sem_t summoned;
static _Atomic bool has_server; /* a thread waits for that */

bool death_claim(enum death_cause how)
{
    enum death_cause untold = DEATH_UNTOLD;
    if (!watched.death || !atomic_compare_exchange_strong(&watched.death->how, &untold, how))
        return false;
    watched.death->after_failure = watched.record->verdict == VERDICT_FAILED;
    return true;
}

void death_tell(enum death_cause how, const struct thrown *thrown, const char *frames)
{
    if (!death_claim(how))
        return;
    frames_name(&watched.death->frames, frames);
    if (thrown)
        watched.death->thrown = *thrown;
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
    struct death *death = watched.death;
    uintptr_t at_draw = watched.record->stack_at_draw;
    death->address = address;
    death->stack_overflowed = is_near_stack_pointer(address, context);
    death->generator_recursed = death->stack_overflowed && at_draw && address < stack_base &&
                                stack_base - at_draw > (stack_base - address) / 2;
}

/* In a child of the subject, a signal can come before even the fork handler has run. */
static bool passes_on(int number)
{
    if (getpid() == watched_pid)
        return false;
    signal(number, SIG_DFL);
    raise(number);
    return true;
}

static bool is_summoned(void)
{
    return watched.summons->case_number == *watched.case_number;
}

static void answer(bool is_final)
{
    if (is_final)
        _exit(STATUS_FAILED);
    watched.summons->answers++;
}

static void on_summons(int number)
{
    struct summons *summons = watched.summons;
    int saved_errno = errno;
    bool is_ours = !passes_on(number) && is_summoned();
    if (is_ours && has_server) {
        sem_post(&summoned);
    } else if (is_ours) {
        bool is_final = summons->is_final;
        if (is_final)
            death_claim(DEATH_BY_SUMMONS);
        frames_sample(&summons->frames, __builtin_return_address(0), !summons->answers);
        answer(is_final);
    }
    errno = saved_errno;
}

/* The case runs on meanwhile, and is let off if it ends. */
void death_serve_summonses(void (*sample)(struct frames *frames, bool is_first))
{
    struct summons *summons = watched.summons;
    sem_init(&summoned, false, 0);
    has_server = true;
    for (;;) {
        if (sem_wait(&summoned) != 0 || !is_summoned())
            continue;
        bool is_final = summons->is_final;
        sample(&summons->frames, !summons->answers);
        answer(is_final && is_summoned() && death_claim(DEATH_BY_SUMMONS));
    }
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    static THREAD_LOCAL bool first_here;
    if (passes_on(number))
        return;
    bool asks_to_stop = number == SIGINT || number == SIGTERM || number == SIGHUP;
    if (asks_to_stop && info->si_pid != getpid()) {
        death_claim(DEATH_BY_REQUEST);
    } else if (death_claim(DEATH_BY_SIGNAL)) {
        first_here = true;
        watched.death->signal = number;
        if (info->si_code > 0 && (number == SIGSEGV || number == SIGBUS))
            note_bad_access((uintptr_t)info->si_addr, context);
        frames_take(&watched.death->frames, __builtin_return_address(0), true);
    } else if (!first_here && watched.death->how == DEATH_BY_SIGNAL) {
        sleep(1); /* another thread is taking its stack, and will end the process */
    }
    _exit(STATUS_FAILED);
}

static bool is_new_stack(const struct frames *frames)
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
    if (!death_claim(DEATH_BY_SANITIZER) || !from)
        return;
    frames_take(&watched.death->frames, from, false);
    if (watched.reporting == REPORT_NONE ||
        (watched.reporting == REPORT_NEW && !is_new_stack(&watched.death->frames)))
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

size_t death_sanitizer_reports(void)
{
    return sanitizer_reports;
}

static void on_sanitizer_death(void)
{
    on_sanitizer(__builtin_return_address(0));
}

/* Registered last, so it runs first, and the host's own exit handlers never run in a worker. */
static void on_exit_call(int status, void *unused)
{
    (void)unused;
    if (is_done)
        return;
    if (death_claim(DEATH_BY_EXIT))
        frames_take(&watched.death->frames, __builtin_return_address(0), false);
    fflush(stdout);
    _exit(status);
}

static THREAD_LOCAL bool is_workers_own_thread;

/* The subject's children end with the worker. The kernel ties that to the thread that forked, so a
 * child of any other thread is left alone. */
static void disown(void)
{
    if (watched.death && is_workers_own_thread)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    watched.death = NULL;
}

void death_watch(struct watch watch)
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
    struct sigaction action = {.sa_handler = on_summons, .sa_flags = SA_ONSTACK | SA_RESTART};
    sigaction(SUMMONS_SIGNAL, &action, NULL);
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
    pthread_atfork(NULL, NULL, disown);
}

void death_exit(void)
{
    is_done = true;
    exit(STATUS_PASSED);
}

bool death_is_stray(void)
{
    return !watched.death;
}
