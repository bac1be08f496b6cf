/* The stage that logs a case's comparisons, and then tries each substitution that operands.h finds.
 *
 * It may first *colourise* the case, to make its twin. It scrambles a range of the values, and
 * keeps that if the trace stays the same. If not, the range's halves get their turns, the longest
 * first. */
#include "strategy/hill/ablation.h"
#include "strategy/hill/mutation.h"
#include "strategy/hill/stages/operands/operands.h"
#include "strategy/hill/stages/repairer.h"
#include "strategy/hill/stages/stage.h"

enum { STACK_SIZES = 5, FEWEST_SCRAMBLES = 16, MOST_SCRAMBLES = 128 };

struct input_to_state {
    struct stage stage;
    bool colourises;
    enum { LOG_OWN, COLOURISE, LOG_TWIN, TRY_REPAIR, SUBSTITUTE } phase;
    struct case_tree *parent;
    struct flat_case *own, *twin;
    uint64_t trace_hash;
    bool has_twin;

    struct byte_range ranges[2 * MOST_SCRAMBLES + 2];
    size_t next_range, range_count, most_ranges;

    struct checksum_repair repair;
    struct cmp_watch repaired_site;
    struct operands operands;
    size_t next;
    struct cmp_log own_log;
};

static const struct cmp_watch all_sites;

static struct case_tree *begin(struct stage *stage, struct stage_context *context)
{
    struct input_to_state *self = (struct input_to_state *)stage;
    self->phase = LOG_OWN;
    self->operands.objectives = context->archive->objectives;
    return self->parent = context->aim ? context->aimed_parent
                                       : archive_pick_for_cmp_log(context->archive,
                                                                  self->colourises, context->rng);
}

/* A parent that has been logged before often gets some new values first, as its own (zeros, say)
 * may be too common to show which choice an operand came from. */
static void start_logged_run(struct input_to_state *self, struct stage_context *context)
{
    child_start(&context->child, self->parent);
    context->watch = &all_sites;
    if (self->parent->cmp_log_runs++ && !havoc_is_custom(context->child.havoc) &&
        rng_below(context->rng, 2))
        mutation_apply(context->child.replay, MUTATE_VALUE,
                       1U << rng_below(context->rng, STACK_SIZES), false);
}

static enum step next(struct stage *stage, struct stage_context *context)
{
    struct input_to_state *self = (struct input_to_state *)stage;
    struct child *child = &context->child;
    if (self->phase == LOG_OWN) {
        start_logged_run(self, context);
        return STEP_EDITED;
    }
    const struct flat_case *parent =
        self->has_twin && self->phase <= LOG_TWIN ? self->twin : self->own;
    child_start(child, parent->tree);
    if (self->phase == COLOURISE) {
        flat_case_scramble(parent, child, self->ranges[self->next_range], context->rng);
    } else if (self->phase == LOG_TWIN) {
        context->watch = &all_sites;
    } else if (self->phase == TRY_REPAIR) {
        self->repaired_site = (struct cmp_watch){1, {self->repair.site}};
        context->watch = &self->repaired_site;
        repair_apply(&self->repair, parent, child);
    } else if (self->next < self->operands.count) {
        substitution_apply(&self->operands.items[self->next++], parent, child);
    } else {
        return STEP_DONE;
    }
    return STEP_EDITED;
}

static void find_substitutions(struct input_to_state *self, struct stage_context *context,
                               struct logged_case own, struct logged_case twin)
{
    self->next = self->operands.count = 0;
    self->phase = SUBSTITUTE;
    if (havoc_is_custom(context->child.havoc))
        return;
    context->cost += (float)operands_find(&self->operands, own, twin, context->rng);
    if (!WITHOUT(checksums) &&
        repairer_find_suspect(context->repairer, own.flat, own.log, context->rng, &self->repair))
        self->phase = TRY_REPAIR;
}

static void add_halves(struct input_to_state *self, struct byte_range range)
{
    if (range.size < 2)
        return;
    self->ranges[self->range_count++] = (struct byte_range){range.at, range.size / 2};
    self->ranges[self->range_count++] =
        (struct byte_range){range.at + range.size / 2, range.size - range.size / 2};
}

static void take_own(struct input_to_state *self, struct stage_context *context,
                     const struct observation *run)
{
    struct logged_case own = {self->own, run->cmp_log};
    flat_case_load(self->own, &context->child, run);
    if (self->own->is_raw)
        auto_dictionary_add_operands(&context->child.havoc->auto_dictionary, run->cmp_log,
                                     self->own->bytes, context->rng);
    self->has_twin = false;
    if (!self->colourises || !run->trace || !self->own->bytes.size) {
        find_substitutions(self, context, own, own);
        return;
    }
    cmp_log_copy(&self->own_log, run->cmp_log);
    self->trace_hash = run->trace->hash;
    self->ranges[0] = (struct byte_range){0, self->own->bytes.size};
    self->next_range = 0;
    self->range_count = 1;
    self->most_ranges = (size_t)FEWEST_SCRAMBLES << rng_below(context->rng, 4);
    self->phase = COLOURISE;
}

/* A twin must have its values at the same offsets. */
static bool has_same_shape(const struct flat_case *own, const struct choices *choices)
{
    bool is_same = choices->count == own->tree->choice_count;
    for (size_t i = 0; is_same && i < choices->count; i++)
        is_same = choices->items[i].kind == own->tree->choices[i].kind &&
                  choices->items[i].size == own->tree->choices[i].size;
    return is_same;
}

static void take_scrambled(struct input_to_state *self, struct stage_context *context,
                           const struct observation *run)
{
    struct byte_range range = self->ranges[self->next_range++];
    if (run->trace && run->trace->hash == self->trace_hash &&
        has_same_shape(self->own, &run->choices)) {
        flat_case_load(self->twin, &context->child, run);
        self->has_twin = self->twin->bytes.size == self->own->bytes.size;
    } else {
        add_halves(self, range);
    }
    if (self->next_range < MIN(self->range_count, self->most_ranges))
        return;
    struct logged_case own = {self->own, &self->own_log};
    self->phase = LOG_TWIN;
    if (!self->has_twin)
        find_substitutions(self, context, own, own);
}

static void take(struct stage *stage, struct stage_context *context, const struct observation *run)
{
    struct input_to_state *self = (struct input_to_state *)stage;
    if (self->phase == LOG_OWN) {
        take_own(self, context, run);
    } else if (self->phase == COLOURISE) {
        take_scrambled(self, context, run);
    } else if (self->phase == LOG_TWIN) {
        find_substitutions(self, context, (struct logged_case){self->own, &self->own_log},
                           (struct logged_case){self->twin, run->cmp_log});
    } else if (self->phase == TRY_REPAIR) {
        repairer_learn(context->repairer, &self->repair, run->cmp_log);
        self->phase = SUBSTITUTE;
    }
}

struct stage *input_to_state_create(struct shared *shared, size_t max_choices, uint8_t *tried,
                                    bool colourises)
{
    struct input_to_state *self = private_alloc(shared, sizeof *self);
    self->stage = (struct stage){begin, next, take};
    self->colourises = colourises;
    self->own = flat_case_create(shared, max_choices);
    self->twin = colourises ? flat_case_create(shared, max_choices) : NULL;
    self->operands.tried = tried;
    return &self->stage;
}
