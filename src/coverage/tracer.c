#include "coverage/tracer.h"

#include "base/hash.h"
#include "coverage/children.h"
#include "coverage/cmp_log.h"
#include "coverage/cmp_patch.h"
#include "coverage/registration.h"

LINK_WITH(registration_anchor);

enum { OUTSIDE_COUNT_PERIOD = 256, FIRST_OUTSIDE_COUNT = 2 };

struct counter_map {
    uint8_t *counters; /* one for each branch */
    uint32_t size, first;
    uint64_t key;
    const struct module *gathered; /* NULL if those are the module's own */
};

#define LINKER_DEFINED(name) __asm__(name) __attribute__((weak, visibility("default")))
extern uint8_t first_extra[] LINKER_DEFINED("__start___libfuzzer_extra_counters");
extern uint8_t end_of_extras[] LINKER_DEFINED("__stop___libfuzzer_extra_counters");

static size_t count_extras(void)
{
    return (uintptr_t)end_of_extras - (uintptr_t)first_extra;
}

/* The counters of a module with checks are gathered into an array with one more for the rest. */
static void add_map(struct tracer *tracer, const struct module *module,
                    const struct branch_range *range)
{
    struct counter_map map = {module->counters, range->count, range->first, range->key};
    if (module->branches.of_counter) {
        map.counters = tracer->sums + tracer->counters_seen - module->counter_count;
        map.gathered = module;
    }
    tracer->maps[tracer->map_count++] = map;
}

void tracer_attach(struct tracer *tracer)
{
    while (UNLIKELY(tracer->modules_seen < module_count)) {
        const struct module *module = module_examine(tracer->modules_seen++);
        /* Two copies of an object share their branches, yet each needs room in a trace. */
        tracer->counters_seen += module ? module->counter_count : 0;
        size_t padding = count_extras() ? tracer->modules_seen * SCAN_BLOCK : 0;
        bool fits = tracer->counters_seen + padding + count_extras() <= BRANCH_LIMIT;
        const struct branch_range *range = branches_add(tracer->branches, fits ? module : NULL);
        if (module && range)
            add_map(tracer, module, range);
        cmp_patch_refresh();
    }
}

/* Brings all hits so far into the modules' counters. */
static inline void catch_up(struct tracer *tracer)
{
    if (UNLIKELY(tracer->modules_seen < module_count))
        tracer_attach(tracer);
    if (UNLIKELY(children_exist))
        children_collect();
}

static void clear(struct tracer *tracer)
{
    catch_up(tracer);
    if (count_extras())
        memset(first_extra, 0, count_extras());
    for (const struct counter_map *map = tracer->maps; map < tracer->maps + tracer->map_count;
         map++) {
        memset(map->counters, 0, map->size);
        if (map->gathered)
            memset(map->gathered->counters, 0, map->gathered->counter_count);
    }
}

/* Moves the hits of a module's counters to those of its branches. `hits` is scratch. */
static void gather(const struct tracer *tracer, const struct counter_map *map, uint32_t *hits)
{
    struct scan_output output = {hits, hits};
    tracer->scan(map->gathered->counters, map->gathered->counter_count, tracer->no_noise, &output);
    const uint32_t *branch_of = map->gathered->branches.of_counter;
    uint8_t *sums = map->counters;
    for (const uint32_t *hit = hits; hit < output.stable; hit++)
        sums[branch_of[hit_branch(*hit)]] += hit_count(*hit);
}

static void renumber(uint32_t *hits, const uint32_t *end, uint32_t first)
{
    for (; first && hits < end; hits++)
        *hits += first << 8;
}

/* Each module is hashed by its own indexes and the hashes are added up, so the order in which the
 * modules were loaded does not show. */
static void scan_branches(struct tracer *tracer, struct trace *trace)
{
    struct scan_output output = {trace->hits, tracer->noisy};
    trace->hash = 0;
    for (size_t i = 0; i < tracer->map_count; i++) {
        const struct counter_map *map = &tracer->maps[i];
        struct scan_output start = output;
        if (UNLIKELY(map->gathered))
            gather(tracer, map, output.noisy);
        tracer->scan(map->counters, map->size, tracer->branches->noise + map->first / SCAN_BLOCK,
                     &output);
        size_t stable = (size_t)(output.stable - start.stable);
        if (stable)
            trace->hash += hash_bytes(start.stable, stable * sizeof *start.stable, map->key);
        renumber(start.stable, output.stable, map->first);
        renumber(start.noisy, output.noisy, map->first);
    }
    size_t noisy = (size_t)(output.noisy - tracer->noisy);
    if (noisy)
        memcpy(output.stable, tracer->noisy, noisy * sizeof *tracer->noisy);
    trace->stable = (size_t)(output.stable - trace->hits);
    trace->count = trace->stable + noisy;
}

static void scan(struct tracer *tracer, struct trace *trace)
{
    scan_branches(tracer, trace);
    if (LIKELY(!count_extras()) || count_extras() > BRANCH_LIMIT - tracer->counters_seen)
        return;
    uint32_t *hits = trace->hits + trace->count;
    struct scan_output output = {hits, tracer->noisy};
    tracer->scan(first_extra, count_extras(), tracer->no_noise, &output);
    renumber(hits, output.stable, (uint32_t)(BRANCH_LIMIT - count_extras()));
    trace->extra = (size_t)(output.stable - hits);
}

/* Sets the counters to what a trace holds. */
static void restore(struct tracer *tracer, const struct trace *trace)
{
    clear(tracer);
    const struct counter_map *map = tracer->maps;
    for (size_t i = 0; i < trace->count; i++) {
        uint32_t branch = hit_branch(trace->hits[i]);
        while (branch - map->first >= map->size)
            map = map + 1 < tracer->maps + tracer->map_count ? map + 1 : tracer->maps;
        map->counters[branch - map->first] = hit_count(trace->hits[i]);
    }
    for (size_t i = trace->count; i < trace->count + trace->extra; i++)
        first_extra[hit_branch(trace->hits[i]) - (BRANCH_LIMIT - count_extras())] =
            hit_count(trace->hits[i]);
}

/* The counters now hold all that has run since the last window. Their sum is rounded down to a
 * power of two, so that noise in that code seldom changes it. */
static void count_hits_outside(struct tracer *tracer)
{
    uint64_t hits = 1;
    catch_up(tracer);
    for (const struct counter_map *map = tracer->maps; map < tracer->maps + tracer->map_count;
         map++) {
        if (map->gathered)
            gather(tracer, map, tracer->noisy);
        for (size_t i = 0; i < map->size; i++)
            hits += map->counters[i];
    }
    *tracer->hits_outside = UINT64_C(1) << (63 - __builtin_clzll(hits));
}

/* The trace and the window are the worker's alone. */
static bool is_in_child(void)
{
    return UNLIKELY(children_exist) && children_include_this_process();
}

/* A second window of one run goes on from the counts of the first. */
static void begin_window(struct meter *meter)
{
    struct tracer *tracer = (struct tracer *)meter;
    if (is_in_child())
        return;
    if (!*tracer->windowed)
        *tracer->windowed = true;
    if (tracer->window == WINDOW_NOT_YET) {
        cmp_log_clear();
        *tracer->trace =
            (struct trace){.hits = tracer->trace->hits}; /* a pause may have filled it */
        if (UNLIKELY(++tracer->windowed_runs % OUTSIDE_COUNT_PERIOD == FIRST_OUTSIDE_COUNT))
            count_hits_outside(tracer);
    }
    restore(tracer, tracer->trace);
    tracer->window = WINDOW_OPEN;
    tracer->is_paused = false;
}

static inline bool is_counting(const struct tracer *tracer)
{
    return (tracer->window == WINDOW_OPEN ||
            (tracer->window == WINDOW_NOT_YET && !*tracer->windowed)) &&
           !tracer->is_paused;
}

static void end_window(struct meter *meter)
{
    struct tracer *tracer = (struct tracer *)meter;
    if (is_in_child())
        return;
    if (is_counting(tracer)) {
        catch_up(tracer);
        scan(tracer, tracer->trace);
    }
    tracer->window = WINDOW_CLOSED;
    tracer->is_paused = false;
}

static void pause_counting(struct meter *meter, bool is_first_step)
{
    struct tracer *tracer = (struct tracer *)meter;
    if (is_in_child() || !is_counting(tracer))
        return;
    if (!is_first_step) {
        catch_up(tracer);
        scan(tracer, tracer->trace);
    }
    cmp_log_pause();
    tracer->is_paused = true;
}

static void resume_counting(struct meter *meter)
{
    struct tracer *tracer = (struct tracer *)meter;
    if (is_in_child() || !tracer->is_paused)
        return;
    restore(tracer, tracer->trace);
    cmp_log_resume();
    tracer->is_paused = false;
}

struct tracer tracer_create(struct shared *shared, const struct branches *branches,
                            scan_function *scan_counters)
{
    struct tracer tracer = {{begin_window, end_window, pause_counting, resume_counting},
                            branches,
                            scan_counters,
                            .dirty = true};
    children_follow();
    tracer.maps = private_alloc(shared, MODULE_LIMIT * sizeof *tracer.maps);
    tracer.noisy = private_alloc(shared, (BRANCH_LIMIT + SCAN_BLOCK) * sizeof *tracer.noisy);
    tracer.difference = private_alloc(shared, BRANCH_LIMIT);
    tracer.no_noise = private_alloc(shared, BRANCH_LIMIT / CHAR_BIT + sizeof *tracer.no_noise);
    tracer.sums = private_alloc(shared, BRANCH_LIMIT);
    tracer.windowed = shared_alloc(shared, sizeof *tracer.windowed);
    tracer.hits_outside = shared_alloc(shared, sizeof *tracer.hits_outside);
    return tracer;
}

struct trace tracer_new_trace(struct shared *shared)
{
    return (struct trace){.hits =
                              shared_alloc(shared, (BRANCH_LIMIT + SCAN_BLOCK) * sizeof(uint32_t))};
}

void tracer_start(struct tracer *tracer, struct trace *trace)
{
    *trace = (struct trace){.hits = trace->hits};
    tracer->trace = trace;
    tracer->window = WINDOW_NOT_YET;
    tracer->is_paused = false;
    if (tracer->dirty && !*tracer->windowed)
        clear(tracer);
    /* A worker that survives a failure never finishes that run. */
    tracer->dirty = true;
}

void tracer_finish(struct tracer *tracer)
{
    tracer->dirty = tracer->window == WINDOW_CLOSED || tracer->is_paused;
    if (tracer->is_paused)
        cmp_log_resume();
    end_window(&tracer->meter);
}

static void toggle(uint8_t *difference, const struct trace *trace)
{
    for (size_t i = 0; i < trace->count; i++)
        difference[hit_branch(trace->hits[i])] ^= hit_count(trace->hits[i]);
}

static void mask_toggled(struct tracer *tracer, const struct trace *trace)
{
    for (size_t i = 0; i < trace->count; i++) {
        uint32_t branch = hit_branch(trace->hits[i]);
        if (tracer->difference[branch])
            branches_mark_noisy(tracer->branches, branch);
        tracer->difference[branch] = 0;
    }
}

void tracer_mask_differences(struct tracer *tracer, struct trace *first, const struct trace *second)
{
    toggle(tracer->difference, first);
    toggle(tracer->difference, second);
    mask_toggled(tracer, first);
    mask_toggled(tracer, second);
    restore(tracer, first);
    scan(tracer, first);
}
