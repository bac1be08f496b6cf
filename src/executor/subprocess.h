/* The supervisor's handle on a worker's process: its ID, its output and its exit status. */
#ifndef BEDIV_EXECUTOR_SUBPROCESS_H
#define BEDIV_EXECUTOR_SUBPROCESS_H

#include "base/error.h"
#include "base/text.h"
#include "shm/capacity.h"

#include <sys/types.h>

/* Processes that run at one time. While the supervisor waits for any, it reads the output of all,
 * so that none blocks on a full pipe. */
struct poll_set {
    struct subprocess *items[MAX_JOBS + 1];
    size_t count;
};

struct subprocess {
    pid_t pid;    /* 0 while none is running */
    pid_t parked; /* one that counts as ended, but waits to be used again (see runtime.h) */
    int status;   /* as from waitpid, once it has ended */

    bool shows_stdout, shows_stderr;
    int output_fd;
    size_t reads;
    double read_interval;            /* in seconds, or 0 to read whenever there is output */
    struct text output;              /* the end of what it has printed */
    struct text open_line;           /* of that, what is yet to be shown */
    double line_opened_at;           /* on the clock */
    const struct poll_set *poll_set; /* optional */
};

/* As fork does, it returns 0 in the child and -1 after an error. The child has no input, prints
 * into a pipe, and dies with the supervisor. */
pid_t subprocess_fork(struct subprocess *process, struct error *error);

/* For a process that has stopped printing: takes all that is left. */
void subprocess_read_output(struct subprocess *process);
void subprocess_close_output(struct subprocess *process);

/* Collects the process if it has ended, and returns whether it has. */
bool subprocess_reap(struct subprocess *process);

/* Ends a running process and collects it. */
void subprocess_kill(struct subprocess *process);

/* The processor time that a running or parked process has used so far. */
double subprocess_cpu_seconds(const struct subprocess *process);

void poll_set_add(struct poll_set *set, struct subprocess *process);

/* Sleeps until one of them prints or ends, a signal comes, or the time is up. */
void poll_set_wait(const struct poll_set *set, double seconds);

#endif
