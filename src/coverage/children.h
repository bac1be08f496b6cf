/* Collects the hits of the processes that a subject forks.
 *
 * A child may end in ways that run none of its code, so it must count straight into memory that the
 * worker can read. Counters are at fixed addresses, in pages that also hold other data. So each
 * child takes a slot in a shared pool, copies those pages into it, and maps the slot over them. No
 * other process writes to that slot while the child lives, so its data stay its own.
 *
 * A slot's counters are never cleared, and a later child goes on from them. The worker takes the
 * difference from what it last saw there, so it neither loses a hit nor counts one twice, even
 * while the child runs. */
#ifndef BEDIV_COVERAGE_CHILDREN_H
#define BEDIV_COVERAGE_CHILDREN_H

#include "base/base.h"

/* The supervisor calls this. From then on, each process that it forks is taken for a worker, and
 * follows its own children. So a child that the subject forks as it sets up is followed too. */
void children_follow(void);

/* Whether this worker has forked, or descends from one that has. The other functions
 * have nothing to do until it has. */
extern _Atomic bool children_exist;

/* Whether this process is such a descendant. It must then leave its counters alone. */
bool children_include_this_process(void);

/* Adds the children's new hits to the worker's counters. */
void children_collect(void);

/* A fork server calls this, as all of its work is done by children. */
void children_serve(void);

/* In that server, once they have all ended: has `take` move the hits out of each copy of a module's
 * counters. */
void children_drain(void (*take)(size_t module, uint8_t *counters));

#endif
