/* The supervisor's watch over a running worker: it applies --timeout and --memory, and learns where
 * a slow case spends its time. It only polls, so a case pays nothing for being watched. */
#ifndef BEDIV_EXECUTOR_WATCHDOG_H
#define BEDIV_EXECUTOR_WATCHDOG_H

#include "executor/worker.h"

/* How long the supervisor may sleep between two looks. */
double watchdog_period(const struct worker *worker);

/* Applies the limits, if about `period` has passed since it last did. */
void watchdog_look(struct worker *worker, double period);

/* Sleeps and looks, and ends the worker once bediv is interrupted. Returns whether it has ended. */
bool watchdog_wait(struct worker *worker);

enum stack_sample {
    STACK_SAMPLE_TAKEN, /* the slot's stack request now has the frames that hold the case's loop */
    STACK_SAMPLE_BLOCKED, /* the case ignores signals, or it sleeps and a signal would wake it */
    STACK_SAMPLE_MISSED,  /* it has ended, or the system has not let it run */
};

/* Samples the stack of the case that was running at the last look, and lets it go on. */
enum stack_sample watchdog_sample_stack(struct worker *worker);

/* After that: ends the worker, if it is still in the same case. */
void watchdog_cut(struct worker *worker);

#endif
