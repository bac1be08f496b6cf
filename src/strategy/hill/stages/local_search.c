/* The stage that climbs from the holder of one objective. It keeps its best case so far, and goes
 * on while children improve on that. Only the objective's own site is logged, so a run costs little
 * more than any other.
 *
 * For a comparison it first *locates* the values that the operands depend on, by scrambling ranges
 * and halving those that make a difference. Line searches then move those values. Between them come
 * random mutations, which can also change the case's shape. */
#include "feedback/distance.h"
#include "strategy/hill/stages/line_search.h"
#include "strategy/hill/stages/stage.h"

#include <math.h>

#define REWARD_FOR_RECORD 0.1F /* of a label's, as against a new branch */

enum {
    MOST_SCRAMBLES = 64,
    MOST_SOURCES = 16,
    PATIENCE = 48, /* runs with no improvement */
    MOST_RUNS = 4096,
    MUTATIONS_PER_LINE = 6,
    BITS_ONE_IN = 5,
    STEP_BACK_ONE_IN = 3,
};

struct local_search {
    struct stage stage;
    enum objective_kind kind;
    enum { MEASURE, LOCATE, MOVE, MUTATE, KEEP, FINISH } phase;
    const struct objective *objective;
    struct cmp_watch watch;
    struct case_tree *holder;
    bool counts_bits; /* it flips bits, and two operands are as far apart as their bits differ */
    bool may_step_back;
    uint64_t first_record;
    uint32_t feature;

    struct flat_case *best;
    struct reading reading;
    size_t runs, runs_left, mutations_left;

    struct byte_range ranges[MOST_SCRAMBLES + 1], range; /* a stack */
    size_t range_count;
    size_t sources[MOST_SOURCES]; /* the offsets of the values that matter */
    size_t source_count;
    bool has_sure_source;
    struct line_search line;
};

/* ---- Readings ---- */

static void note(struct reading *least, struct reading reading)
{
    if (!least->is_reached || reading.loss < least->loss)
        *least = reading;
}

static struct reading read_comparison(const struct local_search *self, const struct cmp_log *log)
{
    struct reading least = {0};
    for (size_t i = cmp_log_number_count(log); i--;) {
        const struct number_pair *pair = &log->numbers[i];
        if (distance_key_of_numbers(pair) != self->objective->key)
            continue;
        if (self->counts_bits && pair->relation <= RELATION_EQUAL)
            note(&least, (struct reading){true, false, __builtin_popcountll(pair->a ^ pair->b)});
        else
            note(&least, (struct reading){true, true, distance_of_numbers(pair).steps,
                                          distance_difference(pair)});
    }
    for (size_t i = cmp_log_text_count(log); i--;)
        if (distance_key_of_texts(&log->texts[i]) == self->objective->key)
            note(&least, (struct reading){true, false, distance_of_texts(&log->texts[i]).steps});
    return least;
}

static struct reading read_score(const struct local_search *self, const struct observation *run)
{
    size_t count = run->events->count;
    for (size_t i = MIN(count, EVENT_LOG_ITEMS); i--;)
        if (run->events->items[i].key + run->valid == self->objective->key)
            return (struct reading){true, false, -event_score_of(run->events->items[i].value)};
    return (struct reading){0};
}

static struct reading read_run(const struct local_search *self, const struct observation *run)
{
    if (self->kind == OBJECTIVE_MAXIMUM)
        return read_score(self, run);
    if (self->kind == OBJECTIVE_DISTANCE)
        return read_comparison(self, run->cmp_log);
    return (struct reading){true, false, -(long double)run->cmp_log->deepest.depth};
}

/* ---- Children ---- */

static struct case_tree *begin(struct stage *stage, struct stage_context *context)
{
    struct local_search *self = (struct local_search *)stage;
    self->holder = context->aim ? archive_pick_holder_near(context->archive, context->aim,
                                                           context->rng, &self->objective)
                                : archive_pick_holder(context->archive, self->kind, context->rng,
                                                      &self->objective);
    if (!self->holder)
        return NULL;
    self->watch = (struct cmp_watch){1, {self->objective->source}};
    self->counts_bits = !rng_below(context->rng, BITS_ONE_IN);
    self->may_step_back = !rng_below(context->rng, STEP_BACK_ONE_IN);
    self->first_record = self->objective->best;
    self->phase = MEASURE;
    self->has_sure_source = false;
    self->runs = self->source_count = self->mutations_left = 0;
    self->runs_left = PATIENCE;
    return self->holder;
}

static bool start_line(struct local_search *self, struct stage_context *context)
{
    struct rng *rng = context->rng;
    size_t size = self->best->bytes.size;
    if (!size || self->kind == OBJECTIVE_DEPTH || havoc_is_custom(context->child.havoc) ||
        (self->kind == OBJECTIVE_DISTANCE && !self->source_count))
        return false;
    size_t at = self->source_count && rng_below(rng, 8)
                    ? self->sources[rng_below(rng, (uint32_t)self->source_count)]
                    : rng_below(rng, (uint32_t)size);
    self->line = line_search_start(self->best, MIN(at, size - 1), rng);
    if (self->counts_bits)
        line_search_use_bits(&self->line, self->best, MIN(at, size - 1));
    return line_search_next(&self->line, self->best, &context->child);
}

static enum step search(struct local_search *self, struct stage_context *context)
{
    if (self->phase == MOVE && line_search_next(&self->line, self->best, &context->child))
        return STEP_EDITED;
    child_start(&context->child, self->best->tree);
    if (self->phase == MOVE)
        self->mutations_left = rng_below(context->rng, MUTATIONS_PER_LINE);
    self->phase = MOVE;
    if (!self->mutations_left && start_line(self, context))
        return STEP_EDITED;
    child_start(&context->child, self->best->tree);
    self->mutations_left -= self->mutations_left > 0;
    self->phase = MUTATE;
    return STEP_MUTATE;
}

/* A comparison's record is saved only once the stage has given up on it. */
static enum step next(struct stage *stage, struct stage_context *context)
{
    struct local_search *self = (struct local_search *)stage;
    uint64_t record = self->objective->best;
    bool is_spent = !self->runs_left || self->runs++ > MOST_RUNS;
    if (self->phase == FINISH || record == SCORE_DONE ||
        (is_spent && (record == self->first_record || self->kind == OBJECTIVE_MAXIMUM)))
        return STEP_DONE;
    context->watch = self->kind == OBJECTIVE_MAXIMUM ? NULL : &self->watch;
    child_start(&context->child, self->phase == MEASURE ? self->holder : self->best->tree);
    self->phase = is_spent ? KEEP : self->phase;
    if (self->phase == LOCATE) {
        self->range = self->ranges[--self->range_count];
        flat_case_scramble(self->best, &context->child, self->range, context->rng);
    }
    return self->phase == MOVE || self->phase == MUTATE ? search(self, context) : STEP_EDITED;
}

/* ---- Their results ---- */

static void add_source(struct local_search *self, size_t at, struct rng *rng)
{
    self->sources[self->source_count < MOST_SOURCES ? self->source_count++
                                                    : rng_below(rng, MOST_SOURCES)] = at;
}

static bool is_one_value(const struct flat_case *flat, struct byte_range range)
{
    uint32_t choice = flat->is_raw ? 0 : flat->owners[range.at].choice;
    return range.size == 1 ||
           (!flat->is_raw && choice == flat->owners[range.at + range.size - 1].choice &&
            choice_form(flat->tree->choices[choice].kind) != FORM_TEXT);
}

/* A range that keeps the run from the site may also hold what is sought. So may such a value, if an
 * earlier test allows it only a narrow range; those serve until one is sure. */
static void take_scrambled(struct local_search *self, struct rng *rng, struct reading reading)
{
    struct byte_range range = self->range;
    bool differs =
        reading.loss != self->reading.loss || reading.difference != self->reading.difference;
    if (is_one_value(self->best, range)) {
        if (reading.is_reached && differs && !self->has_sure_source) {
            self->has_sure_source = true;
            self->source_count = 0;
        }
        if (reading.is_reached ? differs : !self->has_sure_source)
            add_source(self, range.at, rng);
    } else if (!reading.is_reached || differs) {
        struct byte_range halves[] = {{range.at, range.size / 2},
                                      {range.at + range.size / 2, range.size - range.size / 2}};
        size_t first = rng_below(rng, 2);
        self->ranges[self->range_count++] = halves[first];
        self->ranges[self->range_count++] = halves[!first];
    }
    if (!self->range_count || self->runs >= MOST_SCRAMBLES)
        self->phase = MUTATE;
}

static void take_holder(struct local_search *self, struct stage_context *context,
                        const struct observation *run, struct reading reading)
{
    flat_case_load(self->best, &context->child, run);
    self->reading = reading;
    self->ranges[0] = (struct byte_range){0, self->best->bytes.size};
    self->range_count = 1;
    bool locates = self->kind != OBJECTIVE_DEPTH && self->best->bytes.size &&
                   !havoc_is_custom(context->child.havoc);
    self->phase = !reading.is_reached ? FINISH : locates ? LOCATE : MUTATE;
}

/* A child that is only as good takes over too, unless it is larger, so the search can cross a
 * plateau. Once it may even be worse, as two values sometimes have to move together. */
static void take_child(struct local_search *self, struct stage_context *context,
                       const struct observation *run, struct reading reading)
{
    struct choices best = case_tree_choices(self->best->tree);
    bool is_better = reading.is_reached && reading.loss < self->reading.loss;
    bool is_level = reading.is_reached && reading.loss == self->reading.loss &&
                    self->phase == MUTATE && choices_cost(&run->choices) <= choices_cost(&best);
    if (self->phase == MOVE)
        line_search_take(&self->line, self->reading, reading);
    self->runs_left = is_better ? PATIENCE : self->runs_left - 1;
    bool steps_back = self->may_step_back && self->phase == MOVE && reading.is_reached &&
                      reading.loss > self->reading.loss &&
                      self->objective->best == self->first_record;
    if (steps_back) {
        self->may_step_back = false;
        self->line.step = 0;
    } else if (!is_better && !is_level) {
        return;
    }
    flat_case_load(self->best, &context->child, run);
    self->reading = reading;
    if (is_better && self->phase == MUTATE && self->best->is_raw &&
        self->kind == OBJECTIVE_DISTANCE)
        add_source(self, self->best->tree->focus, context->rng);
}

static void take(struct stage *stage, struct stage_context *context, const struct observation *run)
{
    struct local_search *self = (struct local_search *)stage;
    struct reading reading = read_run(self, run);
    context->reward += run->novelty.maximum ? REWARD_FOR_RECORD : 0;
    /* The other outcome may lead to no new branch yet, but only to the next comparison. */
    context->is_novel = self->objective->best == SCORE_DONE && self->phase != MEASURE;
    if (self->phase == MEASURE) {
        take_holder(self, context, run, reading);
    } else if (self->phase == KEEP || context->is_novel) {
        self->feature = objectives_feature(context->archive->objectives, self->objective);
        context->features = (struct features){&self->feature, 1, run->valid};
        self->phase = FINISH;
    } else if (self->phase == LOCATE) {
        take_scrambled(self, context->rng, reading);
    } else {
        take_child(self, context, run, reading);
    }
}

struct stage *local_search_create(struct shared *shared, size_t max_choices,
                                  enum objective_kind kind)
{
    struct local_search *self = private_alloc(shared, sizeof *self);
    *self = (struct local_search){
        {begin, next, take}, kind, .best = flat_case_create(shared, max_choices)};
    return &self->stage;
}
