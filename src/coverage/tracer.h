/* Turns one worker's counters into a trace for each run. A property may limit what is measured to
 * windows, each from a bd_begin to a bd_end, so that its generator's own coverage does not
 * count. */
#ifndef BEDIV_COVERAGE_TRACER_H
#define BEDIV_COVERAGE_TRACER_H

#include "case/case.h"
#include "coverage/branches.h"
#include "coverage/scan.h"

struct tracer {
    struct meter meter;
    const struct branches *branches;
    scan_function *scan;

    struct counter_map *maps;
    size_t map_count;
    size_t modules_seen, counters_seen;
    uint32_t *noisy;     /* scratch */
    uint8_t *difference; /* scratch: a zero for each branch */
    uint64_t *no_noise;
    uint8_t *sums; /* a counter for each branch of the modules that have checks */

    _Atomic bool *windowed; /* shared: the property has been seen to call bd_begin */
    uint64_t *hits_outside; /* shared: about how many a recent run had outside its windows */
    uint64_t windowed_runs;
    struct trace *trace; /* of the current run */
    enum { WINDOW_NOT_YET, WINDOW_OPEN, WINDOW_CLOSED } window;
    bool is_paused; /* the trace holds all that counts so far */
    bool dirty;     /* the counters may hold hits that belong to no run */
};

struct tracer tracer_create(struct shared *shared, const struct branches *branches,
                            scan_function *scan);

/* Room for the longest trace. It is shared, so that the supervisor can finish counting it. */
struct trace tracer_new_trace(struct shared *shared);

/* Starts to measure any modules that have been loaded since the last call. Runs call it too. */
void tracer_attach(struct tracer *tracer);

/* Brackets a run, and fills in `trace`. */
void tracer_start(struct tracer *tracer, struct trace *trace);
void tracer_finish(struct tracer *tracer);

/* Marks each counter that differs between two traces of one case as noisy, and brings the first up
 * to date with that. */
void tracer_mask_differences(struct tracer *tracer, struct trace *first,
                             const struct trace *second);

#endif
