#include "shrink/explain.h"

#include "base/clock.h"

#include <limits.h>

enum {
    MOST_DONORS = 6,
    FAILURES_ALONE = 4,
    FEWEST_ROUNDS = 25,
    TRIES_PER_FAILURE = 10, /* a region whose other values are invalid more often is not free */
};

#define SECONDS_FOR_ALL_ROUNDS 1.0 /* after that, the fewest will do */

struct candidate {
    struct region region;
    uint32_t part;
    uint64_t origin; /* of its span, or else its first choice's kind */
    enum { UNTRIED, FREE, MATTERS } state;
};

struct explainer {
    struct judge *judge;
    const struct choices *failing;
    struct candidate *candidates; /* an outer one comes before those inside it */
    size_t count;
    struct steps steps;
    bool is_over; /* the budget has run out */
    double start;
};

/* ---- The candidates ---- */

static void add(struct explainer *self, struct candidate candidate)
{
    if (candidate.region.first < candidate.region.end &&
        candidate.region.end <= self->failing->count)
        APPEND(self->candidates, self->count, candidate);
}

static struct candidate of_span(struct spans spans, uint32_t number)
{
    const struct span *span = &spans.items[number];
    return (struct candidate){
        {REGION_SPAN, span->first, span->end, variation_depth_of(spans.items, number)},
        .origin = span->origin};
}

static void add_parts(struct explainer *self, const struct record *record)
{
    struct spans spans = record_spans(record);
    for (uint32_t i = 1; i <= MIN(record->state->part_count, RECORD_MAX_PARTS); i++) {
        const struct listed_part *part = &record->parts[i];
        if (!part->span || part->span > spans.count || !part->text_end)
            continue;
        struct candidate candidate = of_span(spans, part->span);
        candidate.part = i;
        add(self, candidate);
    }
}

static bool is_whole_draws(const struct listed_draw *draws, size_t count, struct region region)
{
    size_t matches = 0;
    for (size_t i = 0; i < count; i++)
        if (draws[i].first < draws[i].end)
            matches += (size_t)(draws[i].first == region.first) + (draws[i].end == region.end);
    return matches == 2;
}

/* A round of a loop is varied without its choice to go on. */
static void add_draws(struct explainer *self, const struct record *record)
{
    struct outline outline = record_outline(record);
    size_t count = MIN(record->state->draws_listed, RECORD_MAX_DRAWS);
    for (uint32_t i = 1; i <= outline.spans.count && count; i++) {
        struct candidate candidate = of_span(outline.spans, i);
        if (candidate.region.first >= MIN(record->draws[count - 1].end, self->failing->count))
            break;
        candidate.region.first += outline_is_round(&outline, self->failing, i);
        if (candidate.region.end - candidate.region.first > 1 &&
            is_whole_draws(record->draws, count, candidate.region))
            add(self, candidate);
    }
    for (const struct listed_draw *draw = record->draws; draw < record->draws + count; draw++) {
        if (draw->first >= self->failing->count)
            continue;
        const struct choice *choice = &self->failing->items[draw->first];
        enum region_kind kind = draw->is_whole_value            ? REGION_VALUE
                                : choice->kind == CHOICE_REPEAT ? REGION_ROUNDS
                                                                : REGION_CHOICE;
        if (kind == REGION_VALUE ||
            (choice->kind != CHOICE_ALLOCATION && (kind == REGION_CHOICE || !choice->value)))
            add(self, (struct candidate){{kind, draw->first, draw->end}, .origin = choice->kind});
    }
}

/* ---- Running a variation ---- */

enum result { RESULT_FAILS, RESULT_IS_UNCHANGED, RESULT_IS_INVALID, RESULT_DIFFERS };

static enum result run(struct explainer *self, const struct variation *variation)
{
    const struct record *record = self->judge->record;
    enum proposal_outcome outcome =
        self->judge->run(self->judge, &(struct proposal){*self->failing, .variation = variation});
    self->is_over = outcome == OUTCOME_OUT_OF_BUDGET;
    struct choices drawn = record_choices(record);
    enum verdict verdict = record->state->verdict;
    if (outcome == OUTCOME_SAME_FAILURE)
        return choices_is_sound(&drawn) && choices_hash(&drawn) == choices_hash(self->failing)
                   ? RESULT_IS_UNCHANGED
                   : RESULT_FAILS;
    return !self->is_over && (verdict == VERDICT_INVALID || verdict == VERDICT_OVER_BUDGET)
               ? RESULT_IS_INVALID
               : RESULT_DIFFERS;
}

static void add_step(struct steps *steps, uint64_t step)
{
    bool is_new = step && steps->count < MOST_STEPS;
    for (size_t i = 0; is_new && i < steps->count; i++)
        is_new = steps->items[i] != step;
    if (is_new)
        steps->items[steps->count++] = step;
}

/* The last comparisons with constants are the likeliest to have led to the failure. */
static void find_steps(struct explainer *self)
{
    const struct cmp_log *log = self->judge->cmp_log;
    struct proposal logged = {*self->failing, .logs_comparisons = true,
                              .variation = &(struct variation){0}};
    self->is_over = self->judge->run(self->judge, &logged) != OUTCOME_SAME_FAILURE;
    for (size_t i = cmp_log_number_count(log); i-- > 0;) {
        const struct number_pair *pair = &log->numbers[i];
        unsigned unused_bits = (64U - CHAR_BIT * (unsigned)pair->width) % 64U;
        int64_t distance = (int64_t)((pair->a - pair->b) << unused_bits) >> unused_bits;
        for (int beyond = -1; pair->is_a_constant && !pair->is_real && beyond <= 1; beyond++)
            add_step(&self->steps, (uint64_t)distance + (uint64_t)beyond);
    }
}

static struct variation alone(const struct explainer *self, const struct candidate *candidate,
                              enum variation_way way)
{
    return (struct variation){way, .count = 1, .regions = {candidate->region},
                              .steps = self->steps};
}

/* ---- One at a time ---- */

static bool is_single(const struct candidate *candidate)
{
    return candidate->region.end - candidate->region.first == 1;
}

static bool have_same_choices(const struct choices *all, struct region a, struct region b)
{
    return a.end - a.first == b.end - b.first &&
           choices_match_at(all, a.first, b.first, a.end - a.first);
}

/* A failure may need two values to differ, and no random one is likely to equal the other. */
static bool survives_copies(struct explainer *self, const struct candidate *candidate)
{
    const struct choice *choices = self->failing->items;
    struct variation variation = alone(self, candidate, VARY_TO_COPY);
    struct region used[MOST_DONORS + 1] = {candidate->region};
    size_t count = 1;
    for (size_t i = 0; i < self->count && count < LENGTH(used); i++) {
        const struct candidate *donor = &self->candidates[i];
        bool serves = donor->origin == candidate->origin ||
                      (is_single(donor) && is_single(candidate) &&
                       choices[donor->region.first].kind == choices[used->first].kind);
        for (size_t j = 0; serves && j < count; j++)
            serves = !have_same_choices(self->failing, donor->region, used[j]);
        if (!serves)
            continue;
        used[count++] = donor->region;
        variation.donor_first = donor->region.first;
        variation.donor_end = donor->region.end;
        if (run(self, &variation) == RESULT_DIFFERS)
            return false;
    }
    return true;
}

static bool survives_alone(struct explainer *self, const struct candidate *candidate)
{
    struct variation variation = alone(self, candidate, VARY_AT_RANDOM);
    size_t failures = 0;
    for (size_t unchanged = 0; failures < FAILURES_ALONE; variation.round++) {
        enum result result = run(self, &variation);
        failures += result == RESULT_FAILS;
        unchanged += result == RESULT_IS_UNCHANGED;
        if (result == RESULT_DIFFERS || unchanged > 2 * (failures + FAILURES_ALONE) ||
            variation.round > TRIES_PER_FAILURE * FAILURES_ALONE)
            return false;
    }
    enum variation_way last = is_single(candidate) ? VARY_TO_HIGHEST : VARY_TO_SIMPLEST;
    for (variation.way = VARY_TO_SIMPLEST; variation.way <= last; variation.way++)
        if (run(self, &variation) == RESULT_DIFFERS)
            return false;
    return survives_copies(self, candidate);
}

static int compare_regions(const void *a, const void *b)
{
    return COMPARE(((const struct region *)a)->first, ((const struct region *)b)->first);
}

/* Tries each candidate that is not inside a free one, and gives all the free ones. */
static struct variation find_free(struct explainer *self)
{
    struct variation all = {VARY_AT_RANDOM, .steps = self->steps};
    for (size_t i = 0; i < self->count; i++) {
        struct candidate *each = &self->candidates[i];
        bool is_left_out = all.count == MOST_REGIONS;
        for (const struct region *at = all.regions; at < all.regions + all.count; at++)
            is_left_out |= at->first < each->region.end && each->region.first < at->end;
        if (is_left_out)
            each->state = each->state == FREE ? UNTRIED : each->state;
        else if (each->state == UNTRIED)
            each->state = !self->is_over && survives_alone(self, each) ? FREE : MATTERS;
        if (each->state == FREE)
            all.regions[all.count++] = each->region;
    }
    qsort(all.regions, all.count, sizeof *all.regions, compare_regions);
    return all;
}

/* ---- All at once ---- */

/* If none does it alone, several do together, and any of them may be the one to stay. */
static void blame(struct explainer *self, uint32_t round)
{
    struct candidate *culprit = NULL;
    for (size_t i = 0; i < self->count; i++) {
        if (self->candidates[i].state != FREE)
            continue;
        culprit = &self->candidates[i];
        struct variation variation = alone(self, culprit, VARY_AT_RANDOM);
        variation.round = round;
        if (run(self, &variation) >= RESULT_IS_INVALID)
            break;
    }
    if (culprit)
        culprit->state = MATTERS;
}

/* Returns how many runs failed, or 0 after it has found a region that is not free. */
static size_t vary_together(struct explainer *self, struct variation *all)
{
    size_t failures = 0;
    for (; failures < VARIATION_ROUNDS; all->round++) {
        if (failures >= FEWEST_ROUNDS && clock_seconds() > self->start + SECONDS_FOR_ALL_ROUNDS)
            break;
        enum result result = run(self, all);
        if (self->is_over)
            break;
        failures += result <= RESULT_IS_UNCHANGED;
        if (result == RESULT_DIFFERS ||
            (result == RESULT_IS_INVALID &&
             all->round > TRIES_PER_FAILURE * (failures + FEWEST_ROUNDS))) {
            blame(self, all->round);
            return 0;
        }
    }
    return failures;
}

struct explanation explain_failure(struct judge *judge, const struct choices *failing)
{
    struct explainer self = {judge, failing, .start = clock_seconds()};
    add_parts(&self, judge->record);
    add_draws(&self, judge->record);
    if (self.count)
        find_steps(&self);
    struct explanation result = {0};
    for (struct variation all; !result.runs && !self.is_over && (all = find_free(&self)).count;)
        result.runs = vary_together(&self, &all);
    for (size_t i = 0; i < self.count && result.runs >= FEWEST_ROUNDS; i++) {
        const struct candidate *each = &self.candidates[i];
        if (each->state == FREE)
            result.regions[result.count++] =
                (struct free_region){each->region.first, each->region.end, each->part};
    }
    free(self.candidates);
    return result;
}
