/* The one run loop, under every strategy and executor. A case flows one way:
 *
 *     strategy -> generator -> subject -> scan -> trace counts -> observation -> strategy
 *
 * For an ordinary case the loop makes no system call and calls no malloc. */
#ifndef BEDIV_SEARCH_RUN_LOOP_H
#define BEDIV_SEARCH_RUN_LOOP_H

/* A worker's job, given its struct searcher. It runs the seeds, and then searches until its share
 * of the runs is made or it is told to stop. */
void run_loop(void *argument);

struct searcher;

/* Adds the last run to `allocation_runs`. The supervisor calls it for one that has failed. */
void run_loop_note_allocations(const struct searcher *searcher);

#endif
