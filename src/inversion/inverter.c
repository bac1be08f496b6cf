#include "inversion/inverter.h"

#include "base/units.h"
#include "inversion/attempt.h"
#include "inversion/guesses.h"

#include <math.h>
#include <time.h>

/* These are in bytes of the file that have matched. */
#define WORTH_OF_WILDCARD 0.1F
#define COST_OF_DECISION 0.02F
#define COST_OF_DOUBLING 1.0F  /* of a change's distance from the mismatch, or of its rank */
#define COST_OF_TIE 1.0F       /* a change that has led to other draws, but no further */
#define COST_OF_SAME 6.0F      /* one that has not even done that */
#define MOST_COST_OF_LOSS 3.0F /* however much of the match a change has lost */

enum {
    /* With no progress. */
    MOST_IDLE_ATTEMPTS = 100000,
    MOST_IDLE_WORK = 10000000,
    MOST_IDLE_SECONDS = 2,
    LEAST_SHARE = 64, /* one part in so many of those */
    ATTEMPTS_AFTER_NEAR = 200,
    /* In all. */
    MOST_WORK = 200000000,
    MOST_KEPT_DECISIONS = 2000000,

    ATTEMPTS_PER_CLOCK = 16,
    NEAR_DECISIONS = 8,
    DISTANCE_OF_PAIR = 4, /* at which a run's changes start that come before its own */
    DISTANCE_OF_LATE = 3,
    NEAR_BYTES = 32,
    TRIES_IF_IDLE = 3,
};

#define FORWARDS 1U
#define BACKWARDS UINT32_MAX

struct run {
    uint32_t parent;
    uint32_t first, count; /* the decisions before the first are its parent's */
    uint32_t floor;        /* changes before this one are left to another run */
    size_t kept_at;
    uint64_t shape; /* a hash of its draws' sites and offsets, and of its mismatch */
    float score;
    float handicap; /* the cost of the changes that have lost some match since the best run */
    float least;    /* its priority after the last of those */
    float ties;     /* the cost of the changes since it last got further */
    struct mismatch mismatch;
};

/* The changes of one decision from some rank on. With a direction, it leads on to the next
 * decision's. */
struct entry {
    float priority;
    uint32_t order; /* of two with one priority, the later comes first */
    uint32_t run, index, floor, distance, rank, tried;
    uint32_t direction; /* BACKWARDS, FORWARDS or 0 */
    bool is_repair;
    bool wants_late; /* it leads only to decisions at late sites */
};

struct search {
    struct attempt attempt;
    struct inversion *inversion;
    struct run *runs;
    struct decision *kept;
    struct entry *heap;
    size_t run_count, kept_count, heap_count, heap_capacity;
    uint32_t pushes;
    struct table known; /* by enum fact */

    struct decision *path; /* all the decisions of one run */
    size_t path_capacity, path_run;

    bool has_late_sites;
    size_t best, furthest; /* runs */
    size_t parts;          /* of the limits with no progress, it gets one */
    size_t attempts, attempts_at_best, work_at_best, last_attempt;
    double seconds_at_best;
};

/* ---- What is known of a decision after the same earlier ones ---- */

enum fact {
    FACT_FIRST_OPEN, /* the options below this rank are all spent */
    FACT_WRITTEN_AT, /* about where it shows in the file, plus 1 */
    FACT_IS_LATE,    /* of a site: its decisions show long after they are made, as a count does */
    FACT_IS_SEEN,    /* of a whole run */
    FACT_IS_SPENT,   /* plus an option's rank */
};

static uint32_t *fact(struct search *self, const struct decision *decision, uint64_t which)
{
    uint64_t place =
        decision->is_text ? decision->answer.value << 8 | decision->answer.escaping : 0;
    return table_at(&self->known, rng_mix(decision->prefix + place) + which);
}

static uint32_t *is_late(struct search *self, const struct decision *decision)
{
    return table_at(&self->known, rng_mix(decision->call) + FACT_IS_LATE);
}

static bool may_repair(struct search *self, const struct run *run, const struct decision *decision)
{
    uint32_t written_at = decision->has_repairs ? *fact(self, decision, FACT_WRITTEN_AT) : 0;
    return decision->has_repairs &&
           (!written_at ||
            run->mismatch.at < (size_t)written_at + decision->answer.size + NEAR_BYTES);
}

static uint32_t *first_open_of(struct search *self, const struct decision *decision)
{
    return fact(self, decision, FACT_FIRST_OPEN + ((uint64_t)decision->rank << 32));
}

static uint32_t find_open(struct search *self, const struct decision *decision, uint32_t rank)
{
    while (rank < decision->options &&
           (rank == decision->rank || *fact(self, decision, FACT_IS_SPENT + rank)))
        rank++;
    return rank;
}

/* Moves an entry on to a change that is worth an attempt, if its decision has one. */
static bool find_change(struct search *self, struct entry *entry)
{
    const struct decision *decision = &self->path[entry->index];
    if (entry->direction && entry->wants_late && !*is_late(self, decision))
        return false;
    if (entry->is_repair && may_repair(self, &self->runs[entry->run], decision))
        return true;
    uint32_t first_open = find_open(self, decision, *first_open_of(self, decision));
    *first_open_of(self, decision) = first_open;
    entry->rank = find_open(self, decision, MAX(entry->is_repair ? 0 : entry->rank, first_open));
    entry->is_repair = false;
    return entry->rank < decision->options;
}

/* ---- The queue ---- */

static bool comes_before(const struct entry *one, const struct entry *other)
{
    return one->priority != other->priority ? one->priority > other->priority
                                            : one->order > other->order;
}

static float priority_of(const struct run *run)
{
    return MAX(run->score - run->handicap, run->least) - run->ties;
}

static void push(struct search *self, struct entry entry)
{
    const struct run *run = &self->runs[entry.run];
    entry.priority = priority_of(run) - COST_OF_DOUBLING * log2f((float)(1 + entry.distance) *
                                                                 (float)(1 + entry.tried));
    entry.order = self->pushes++;
    if (self->heap_count == self->heap_capacity) {
        self->heap_capacity = 2 * self->heap_capacity + 1;
        self->heap = memory_resize(self->heap, self->heap_capacity, sizeof *self->heap);
    }
    size_t at = self->heap_count++;
    for (; at && comes_before(&entry, &self->heap[(at - 1) / 2]); at = (at - 1) / 2)
        self->heap[at] = self->heap[(at - 1) / 2];
    self->heap[at] = entry;
}

static struct entry pop(struct search *self)
{
    struct entry first = self->heap[0];
    struct entry last = self->heap[--self->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < self->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < self->heap_count &&
                 comes_before(&self->heap[child + 1], &self->heap[child]);
        if (!comes_before(&self->heap[child], &last))
            break;
        self->heap[at] = self->heap[child];
    }
    self->heap[at] = last;
    return first;
}

static bool is_in_run(const struct search *self, const struct entry *entry)
{
    const struct run *run = &self->runs[entry->run];
    return entry->index >= MAX(run->floor, entry->floor) && entry->index < run->count;
}

/* The first change of a decision. */
static void push_decision(struct search *self, struct entry entry)
{
    entry.is_repair = true;
    entry.rank = entry.tried = 0;
    if (is_in_run(self, &entry))
        push(self, entry);
}

/* ---- Runs ---- */

static void load_path(struct search *self, size_t number)
{
    size_t end = self->runs[number].count;
    if (self->path && self->path_run == number)
        return;
    if (!self->path || end >= self->path_capacity) {
        self->path_capacity = 2 * end + 1;
        self->path = memory_resize(self->path, self->path_capacity, sizeof *self->path);
    }
    self->path_run = number;
    for (const struct run *run = &self->runs[number]; end; run = &self->runs[run->parent]) {
        if (run->first < end)
            memcpy(self->path + run->first, self->kept + run->kept_at,
                   (end - run->first) * sizeof *self->path);
        end = MIN(end, run->first);
    }
}

static struct run measure(const struct attempt *attempt)
{
    const struct mismatch *mismatch = &attempt->mismatch;
    struct run run = {.count = (uint32_t)attempt->count, .mismatch = *mismatch};
    size_t wildcards = 0;
    run.shape = mismatch->at;
    run.least = -INFINITY;
    for (size_t i = 0; i < attempt->count; i++) {
        const struct decision *at = &attempt->decisions[i];
        run.shape = rng_mix(run.shape + at->site + at->offset);
        if (at->is_wildcard && at->answer.value < mismatch->at)
            wildcards += MIN(at->answer.size, mismatch->at - at->answer.value);
    }
    run.score = (float)mismatch->at -
                (1 - WORTH_OF_WILDCARD) * (float)MIN(wildcards, mismatch->at) -
                COST_OF_DECISION * (float)attempt->count;
    return run;
}

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void explain(const struct attempt *attempt, struct error *error)
{
    const struct mismatch *mismatch = &attempt->mismatch;
    if (attempt->documents.has_failed) {
        if (*attempt->documents.error.message)
            error_set(error, "does not parse: %s", attempt->documents.error.message);
        return;
    }
    CLEANUP(text_free) struct text cause = {0};
    text_printf(&cause, "the generator makes %s of its %s bytes, and then ",
                units_count(mismatch->at).text, units_count(attempt->file.size).text);
    if (mismatch->size)
        text_quote(&cause, mismatch->written, mismatch->size);
    else
        text_puts(&cause, "no more");
    error_set_at(error, attempt->file, mismatch->at, cause.data);
    error_set(error, "cannot be generated: %s", error->message);
}

/* Without a buffer to watch, all the draws come before the mismatch, and the next one to matter is
 * likely to follow the last change. */
static void add_run(struct search *self, struct run run, uint32_t first_near)
{
    const struct attempt *attempt = &self->attempt;
    run.kept_at = self->kept_count;
    for (size_t i = run.first; i < run.count; i++)
        APPEND(self->kept, self->kept_count, attempt->decisions[i]);
    uint32_t number = (uint32_t)APPEND(self->runs, self->run_count, run);
    uint32_t focus = attempt->output ? run.count - 1 : MIN(run.first, run.count - 1);
    push_decision(self, (struct entry){.run = number,
                                       first_near - 1,
                                       .distance = DISTANCE_OF_PAIR,
                                       .direction = BACKWARDS});
    push_decision(self, (struct entry){.run = number, focus + 1, .direction = FORWARDS});
    push_decision(self, (struct entry){.run = number, focus, first_near, .direction = BACKWARDS});
    if (self->has_late_sites && focus >= NEAR_DECISIONS)
        push_decision(self,
                      (struct entry){.run = number,
                                     focus - NEAR_DECISIONS / 2,
                                     .distance = first_near ? DISTANCE_OF_PAIR * DISTANCE_OF_LATE
                                                            : DISTANCE_OF_LATE,
                                     .direction = BACKWARDS,
                                     .wants_late = true});
    if (run.mismatch.at > self->runs[self->furthest].mismatch.at)
        self->furthest = number;
    if (number && run.score <= self->runs[self->best].score)
        return;
    self->best = number;
    self->attempts_at_best = self->attempts;
    self->work_at_best = attempt->work;
    self->seconds_at_best = 0;
}

static void add_progress(struct search *self, struct run *parent, struct run run)
{
    struct attempt *attempt = &self->attempt;
    bool is_best = run.score > self->runs[self->best].score &&
                   run.mismatch.at > self->runs[self->best].mismatch.at;
    run.handicap = is_best ? 0 : parent->handicap + parent->ties / 2;
    run.least = MAX(parent->least, priority_of(parent));
    parent->floor = MAX(parent->floor, run.first);
    for (size_t i = run.first;
         is_best && i < run.count && attempt->decisions[i].offset < run.mismatch.at; i++)
        guesses_learn(&attempt->guesses, attempt->file, &attempt->decisions[i]);
    add_run(self, run, 0);
}

/* Returns whether the change has made no difference. */
static bool take_child(struct search *self, const struct entry *entry)
{
    const struct decision *changed = &self->path[entry->index];
    struct run *parent = &self->runs[entry->run];
    struct run run = measure(&self->attempt);
    run.parent = entry->run;
    run.first = entry->index;
    bool has_regressed = run.mismatch.at < parent->mismatch.at;
    bool has_progressed = run.mismatch.at > parent->mismatch.at;
    bool is_last = run.count <= run.first + 1;
    bool is_same = run.shape == parent->shape;
    bool is_far = run.first + NEAR_DECISIONS < parent->count;
    bool is_idle = is_same && !run.mismatch.size == !parent->mismatch.size &&
                   *run.mismatch.written == *parent->mismatch.written;
    if (!entry->is_repair && (has_regressed || (is_last && self->attempt.output)))
        *fact(self, changed, FACT_IS_SPENT + entry->rank) = true;
    if (entry->is_repair && !entry->rank && has_regressed)
        *fact(self, changed, FACT_WRITTEN_AT) = (uint32_t)run.mismatch.at + 1;
    if (!has_regressed && is_far && changed->offset < parent->mismatch.at) {
        *is_late(self, changed) = true;
        self->has_late_sites = true;
    }
    uint32_t *is_seen = table_at(&self->known, self->attempt.prefix + FACT_IS_SEEN);
    if (*is_seen || run.count <= run.first || (is_same && is_far) || (has_regressed && is_last))
        return is_idle;
    *is_seen = true;
    if (has_progressed) {
        add_progress(self, parent, run);
        return false;
    }
    float cost = priority_of(parent) - entry->priority + (is_same ? COST_OF_SAME : COST_OF_TIE);
    float loss = MAX(parent->score - run.score, 0);
    run.handicap = parent->handicap + (has_regressed ? parent->ties + cost : 0);
    run.ties = has_regressed ? 0 : parent->ties + cost;
    run.least = priority_of(parent) - cost - MIN(loss, MOST_COST_OF_LOSS) + run.ties;
    add_run(self, run, run.first + (!changed->is_text || has_regressed || is_same));
    return is_idle;
}

/* ---- The search ---- */

static void take_choices(struct search *self)
{
    const struct attempt *attempt = &self->attempt;
    struct inversion *inversion = self->inversion;
    struct choices choices = record_choices(&attempt->runner->c->record);
    choices_clear(&inversion->structure);
    choices_clear(&inversion->exact);
    documents_expand(&attempt->documents, &choices, &inversion->structure);
    if (attempt->documents.sentence_count)
        choices_add_range(&inversion->exact, &choices, 0, choices.count);
    inversion->is_near = attempt->outcome == OUTCOME_NEAR;
}

/* A generator with state of its own may have made the file only by chance. */
static bool repeats_itself(struct attempt *attempt)
{
    enum attempt_outcome outcome = attempt->outcome;
    AUTO_FREE struct decision *decisions = memory_zeroed(attempt->count + 1, sizeof *decisions);
    for (size_t i = 0; i < attempt->count; i++)
        decisions[i] = attempt->decisions[i];
    attempt_run(attempt, (struct change){decisions, attempt->count, .index = attempt->count});
    return attempt->outcome == outcome;
}

static enum attempt_outcome attempt(struct search *self, struct change change)
{
    attempt_run(&self->attempt, change);
    self->attempts++;
    enum attempt_outcome outcome = self->attempt.outcome;
    if ((outcome == OUTCOME_WHOLE || (outcome == OUTCOME_NEAR && !self->inversion->is_near)) &&
        repeats_itself(&self->attempt)) {
        take_choices(self);
        self->last_attempt = self->attempts + (outcome == OUTCOME_NEAR ? ATTEMPTS_AFTER_NEAR : 0);
    }
    return self->attempt.outcome;
}

static void try_change(struct search *self, struct entry entry)
{
    const struct run *run = &self->runs[entry.run];
    struct mismatch mismatch = run->mismatch;
    enum attempt_outcome outcome =
        attempt(self, (struct change){self->path, run->count, &mismatch, entry.index,
                                      entry.is_repair, entry.rank});
    struct entry next = entry;
    next.direction = 0;
    next.is_repair = entry.is_repair && entry.rank + 1U < self->attempt.repair_count;
    next.rank = next.is_repair == entry.is_repair ? entry.rank + 1 : 0;
    if (outcome != OUTCOME_NO_CHANGE)
        next.tried += take_child(self, &entry) ? TRIES_IF_IDLE : 1;
    else if (!entry.is_repair)
        *fact(self, &self->path[entry.index], FACT_IS_SPENT + entry.rank) = true;
    push(self, next);
}

static void take_step(struct search *self)
{
    struct entry entry = pop(self);
    if (!is_in_run(self, &entry))
        return;
    load_path(self, entry.run);
    while (!find_change(self, &entry)) {
        entry.index += entry.direction;
        entry.is_repair = true;
        entry.rank = 0;
        self->attempt.work++;
        if (!entry.direction || !is_in_run(self, &entry))
            return;
    }
    struct entry next = entry;
    next.index += entry.direction;
    next.distance++;
    if (entry.direction)
        push_decision(self, next);
    try_change(self, entry);
}

static bool is_out_of_time(struct search *self)
{
    size_t idle = self->attempts - self->attempts_at_best;
    if (!idle || idle % ATTEMPTS_PER_CLOCK)
        return false;
    self->seconds_at_best = self->seconds_at_best > 0 ? self->seconds_at_best : processor_seconds();
    return processor_seconds() - self->seconds_at_best >
           (double)MOST_IDLE_SECONDS / (double)self->parts;
}

static bool goes_on(struct search *self)
{
    size_t work = self->attempt.work;
    return self->heap_count && self->attempts < self->last_attempt &&
           self->attempts - self->attempts_at_best < MOST_IDLE_ATTEMPTS / self->parts &&
           work - self->work_at_best < MOST_IDLE_WORK / self->parts && work < MOST_WORK &&
           self->kept_count < MOST_KEPT_DECISIONS && !is_out_of_time(self);
}

/* The run is made again, as only its attempt knows why a document did not parse. */
static void explain_best(struct search *self)
{
    size_t number = self->runs[self->best].mismatch.at < self->runs[self->furthest].mismatch.at
                        ? self->furthest
                        : self->best;
    const struct run *best = &self->runs[number];
    load_path(self, number);
    attempt_run(&self->attempt, (struct change){self->path, best->count, .index = best->count});
    explain(&self->attempt, &self->inversion->error);
    self->inversion->reach = best->mismatch.at;
    if (self->attempt.work >= MOST_WORK)
        error_set(&self->inversion->error,
                  "is too long to search: the budget ended after %s of its %s bytes",
                  units_count(best->mismatch.at).text, units_count(self->attempt.file.size).text);
}

bool inverter_run(struct case_runner *runner, const struct input_form *form, struct view file,
                  size_t failures, struct inversion *inversion)
{
    struct search self = {{.runner = runner, form, file},
                          inversion,
                          .last_attempt = SIZE_MAX,
                          .parts = 1 + MIN(failures, LEAST_SHARE - 1)};
    attempt(&self, (struct change){0});
    add_run(&self, measure(&self.attempt), 0);
    while (goes_on(&self))
        take_step(&self);
    bool is_found = self.last_attempt != SIZE_MAX;
    if (!is_found)
        explain_best(&self);
    attempt_free(&self.attempt);
    table_free(&self.known);
    free(self.runs);
    free(self.kept);
    free(self.heap);
    free(self.path);
    return is_found;
}
