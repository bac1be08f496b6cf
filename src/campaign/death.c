#include "campaign/death.h"

#include "coverage/object.h"

#include <execinfo.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((weak)) void __sanitizer_set_death_callback(void (*callback)(void));
EXPORTED void __asan_on_error(void);
EXPORTED void __ubsan_on_report(void);
EXPORTED void __tsan_on_report(const void *report);

static struct watch watched; /* with no death outside a worker */
static pid_t watched_pid;
static _Atomic size_t sanitizer_reports;

void death_add_frame(struct death *death, uintptr_t address)
{
    struct object object;
    struct frame frame = {address, DEATH_MAX_OBJECTS};
    if (object_find(address, &object) && strlen(object.path) < DEATH_MAX_PATH) {
        /* Entry 0 stays empty, which is the program's own path. */
        frame = (struct frame){address - object.bias, *object.path ? 1 : 0};
        while (frame.object && frame.object < DEATH_MAX_OBJECTS && *death->objects[frame.object] &&
               strcmp(death->objects[frame.object], object.path) != 0)
            frame.object++;
        if (frame.object < DEATH_MAX_OBJECTS)
            memcpy(death->objects[frame.object], object.path, strlen(object.path) + 1);
    }
    if (death->depth < DEATH_MAX_FRAMES)
        death->frames[death->depth++] = frame;
}

/* Keeps the frames from the one that `from` returns to. In a signal handler that is the kernel's
 * trampoline, and the frame after it has an exact address rather than a return address. */
static void record_stack(struct death *death, const void *from, bool in_handler)
{
    enum { OURS = 4 };
    void *stack[DEATH_MAX_FRAMES + OURS];
    size_t depth = (size_t)backtrace(stack, LENGTH(stack));
    size_t first = 0;
    while (first < depth && stack[first] != from)
        first++;
    first = first < depth ? first + in_handler : 0;
    for (size_t i = first; i < depth; i++)
        death_add_frame(death, (uintptr_t)stack[i] - !(in_handler && i == first));
}

/* Only the first cause is kept, whichever thread meets it. */
static bool claim(enum death_cause how)
{
    enum death_cause untold = DEATH_UNTOLD;
    if (!watched.death || !atomic_compare_exchange_strong(&watched.death->how, &untold, how))
        return false;
    watched.death->after_failure = watched.record->verdict == VERDICT_FAILED;
    return true;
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

static void on_signal(int number, siginfo_t *info, void *context)
{
    static THREAD_LOCAL bool first_here;
    /* In a child of the subject, a signal can come before even the fork handler has run. */
    if (getpid() != watched_pid) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    if (number == DEATH_SIGNAL && *watched.condemned != *watched.current)
        return;
    bool asks_to_stop = number == SIGINT || number == SIGTERM || number == SIGHUP;
    if (asks_to_stop && info->si_pid != getpid()) {
        claim(DEATH_BY_REQUEST);
    } else if (claim(DEATH_BY_SIGNAL)) {
        first_here = true;
        watched.death->signal = number;
        if (info->si_code > 0 && (number == SIGSEGV || number == SIGBUS)) {
            watched.death->address = (uintptr_t)info->si_addr;
            watched.death->stack_overflowed =
                is_near_stack_pointer(watched.death->address, context);
        }
        record_stack(watched.death, __builtin_return_address(0), true);
    } else if (!first_here && watched.death->how == DEATH_BY_SIGNAL) {
        sleep(1); /* another thread is taking its stack, and will end the process */
    }
    _exit(STATUS_FAILED);
}

/* The sanitizer goes on to print its report. */
static void on_sanitizer(const void *from)
{
    sanitizer_reports++;
    if (!claim(DEATH_BY_SANITIZER) || !from)
        return;
    record_stack(watched.death, from, false);
    if (watched.hurries)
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
    if (claim(DEATH_BY_EXIT))
        record_stack(watched.death, __builtin_return_address(0), false);
    fflush(stdout);
    _exit(status);
}

static void disown(void)
{
    watched.death = NULL;
}

void death_prepare(void)
{
    void *frame = NULL;
    backtrace(&frame, 1);
}

void death_watch(struct watch watch)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE,  SIGABRT,
                                  SIGTRAP, SIGSYS, SIGINT, SIGTERM, DEATH_SIGNAL};
    static const int unless_ignored[] = {SIGHUP, SIGPIPE};
    static char handler_stack[256 << 10];
    watched = watch;
    watched_pid = getpid();
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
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

bool death_is_stray(void)
{
    return !watched.death;
}
