/* A worker, its server and its run take turns, and each wakes the next. Linux would put that one on
 * another processor, whose caches are cold and which may be asleep. So the worker and the server
 * keep to one. A run only starts there, and may then use all that the user allows. */
#ifndef BEDIV_EXECUTOR_PROGRAM_AFFINITY_H
#define BEDIV_EXECUTOR_PROGRAM_AFFINITY_H

void affinity_pin(int processor);
void affinity_unpin(void);

/* A worker calls this before each run. Now and then it is let go for one run, after which Linux
 * wakes it on an idle processor if there is one. Returns where the server is to go, or -1. */
int affinity_follow(void);

#endif
