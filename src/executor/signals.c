#include "executor/signals.h"

#include "base/locale.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#define POLL_SECONDS 0.01 /* another thread may get the signal of a child's end */

/* A closed output ends a campaign in order too. A file past `ulimit -f` is a failed write. */
static const int taken_over[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGCHLD, SIGXFSZ};
static const int requests[] = {SIGUSR1, SIGUSR2};

static struct sigaction host_actions[LENGTH(taken_over)];
static sigset_t host_mask;
static bool takes_requests;
static locale_t host_locale;
static volatile sig_atomic_t interruption;

static void on_signal(int number)
{
    if (number != SIGCHLD && number != SIGXFSZ)
        interruption = number;
}

void signals_take_over(void)
{
    interruption = 0;
    host_locale = locale_enter_c();
    struct sigaction ours = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < LENGTH(taken_over); i++) {
        sigaction(taken_over[i], NULL, &host_actions[i]);
        bool under_nohup = taken_over[i] == SIGHUP && host_actions[i].sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(taken_over[i], &ours, NULL);
    }
    for (size_t i = 0; takes_requests && i < LENGTH(requests); i++) {
        struct sigaction host;
        if (sigaction(requests[i], NULL, &host) == 0 && host.sa_handler == SIG_DFL)
            sigaction(requests[i], &ours, NULL);
    }
    /* SIGCHLD comes only inside signals_wait, so one cannot slip in just before the sleep. */
    sigset_t child;
    sigemptyset(&child);
    sigaddset(&child, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &child, &host_mask);
}

void signals_take_requests(void)
{
    takes_requests = true;
}

void signals_leave(int number)
{
    struct sigaction now;
    if (sigaction(number, NULL, &now) == 0 && now.sa_handler == on_signal)
        signal(number, SIG_DFL);
}

/* A worker keeps the handler of the requests, which may be sent to the whole process group. */
static void restore_actions(void)
{
    for (size_t i = 0; i < LENGTH(taken_over); i++)
        sigaction(taken_over[i], &host_actions[i], NULL);
    locale_leave_c(host_locale);
}

void signals_restore(void)
{
    pthread_sigmask(SIG_SETMASK, &host_mask, NULL);
    restore_actions();
    for (size_t i = 0; i < LENGTH(requests); i++)
        signals_leave(requests[i]);
    /* Our workers are all reaped, so any child that has ended is the host's, and it missed that. */
    siginfo_t ended = {0};
    if (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 && ended.si_pid)
        raise(SIGCHLD);
}

void signals_restore_in_worker(void)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    restore_actions();
}

const sigset_t *signals_host_mask(void)
{
    return &host_mask;
}

int signals_interrupted(void)
{
    return interruption;
}

void signals_wait(struct pollfd *descriptors, size_t count, double seconds)
{
    struct timespec limit = {(time_t)seconds, (long)((seconds - (double)(time_t)seconds) * 1e9)};
    sigset_t mask = host_mask;
    sigdelset(&mask, SIGCHLD);
    ppoll(descriptors, count, &limit, &mask);
}

int signals_wait_for_child(pid_t child)
{
    int status = 0;
    for (bool is_told = false; waitpid(child, &status, WNOHANG) == 0;) {
        if (interruption && !is_told)
            is_told = kill(child, interruption) == 0;
        signals_wait(NULL, 0, POLL_SECONDS);
    }
    return status;
}

void signals_end_like_child(int status)
{
    if (!WIFSIGNALED(status))
        return;
    prctl(PR_SET_DUMPABLE, 0); /* its core would replace the child's */
    signal(WTERMSIG(status), SIG_DFL);
    raise(WTERMSIG(status));
}
