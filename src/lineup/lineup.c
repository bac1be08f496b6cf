#include "lineup/lineup.h"

#include "base/clock.h"

#define MOST_SECONDS 2.0 /* for one case */

enum {
    /* A corpus may have very many cases, so unless they are thorough they share their tries. */
    FIRST_ALLOWANCE = 2000,
    ALLOWANCE_PER_CASE = 4,

    COST_OF_LOST = 3,
    COST_OF_ADDED = 2,
    COST_OF_ALTERED = 2,
    COST_OF_MOVED = 2,
    COST_OF_TRAILING = 1,
    LONGEST_COINCIDENCE = 64, /* in choices */
    LATER_IS_FARTHER = 4,     /* an edit is likelier to lie before the first doubt than after it */
};

/* The tries that come before those with rules. */
enum { TRY_GUESSES, TRY_LEARNT, TRY_WITHOUT_SPANS, TRY_RULES };

void lineup_start(struct lineup *self, const struct casefile *saved, bool is_thorough)
{
    if (!self->saved)
        self->allowance = FIRST_ALLOWANCE;
    self->allowance += ALLOWANCE_PER_CASE;
    self->saved = saved;
    self->is_thorough = is_thorough;
    self->tries = self->rule_count = self->next_rule = 0;
    self->is_over = self->is_last_best = self->has_improved = self->is_ambiguous = false;
    self->best.fit = FIT_UNKNOWN;
    self->best.plan = (struct lineup_plan){0};
    allocation_sweep_start(&self->sweep, choices_failing_allocation(&saved->choices));
}

static bool needs_failed_allocation(const struct casefile *saved)
{
    return *saved->finding && choices_failing_allocation(&saved->choices);
}

/* ---- Judging a run ---- */

static enum fit fit_of(const struct lineup *self, enum verdict verdict)
{
    const struct casefile *saved = self->saved;
    const struct alignment *run = &self->aligner.result;
    const struct record *record = &self->aligner.source.owner->record;
    if (verdict == VERDICT_OVER_BUDGET || run->lacks_sentence ||
        (needs_failed_allocation(saved) && !record->state->allocation_count))
        return FIT_STALE;
    if (!saved->has_input_hash)
        return run->lost ? FIT_STALE : FIT_SAME;
    if (!record->state->has_input)
        return FIT_STALE;
    /* A mock's draws come after the input. With no other change, the subject needs fewer now. */
    bool is_edited = run->added || run->altered || run->moved;
    if (record_input_hash(record) == saved->input_hash)
        return run->lost_after_input && (is_edited || run->trailing) ? FIT_STALE : FIT_SAME;
    return run->lost || is_edited ? FIT_STALE : FIT_OTHER_INPUT;
}

static size_t cost_of(const struct alignment *run)
{
    return COST_OF_LOST * run->lost + COST_OF_ADDED * run->added + COST_OF_ALTERED * run->altered +
           COST_OF_MOVED * run->moved + COST_OF_TRAILING * run->trailing;
}

void lineup_take(struct lineup *self, enum verdict verdict)
{
    struct candidate *best = &self->best;
    if (self->aligner.source.allocation_list)
        self->sweep.count = self->aligner.source.owner->record.state->allocation_count;
    if (self->aligner.replaces_allocation)
        return;
    aligner_finish(&self->aligner);
    enum fit fit = fit_of(self, verdict);
    size_t cost = cost_of(&self->aligner.result);
    if (fit == FIT_SAME && (cost || self->tries > 1)) {
        struct choices made = record_choices(&self->aligner.source.owner->record);
        self->first_fit = best->fit == FIT_SAME ? self->first_fit : choices_hash(&made);
        self->is_ambiguous |=
            (best->fit != FIT_SAME || best->cost) && self->first_fit != choices_hash(&made);
    }
    self->is_last_best =
        self->is_over || fit > best->fit || (fit == best->fit && cost < best->cost);
    if (!self->is_last_best)
        return;
    best->plan = self->aligner.plan;
    best->fit = fit;
    best->is_rejected = verdict == VERDICT_INVALID;
    best->cost = cost;
    best->alignment = self->aligner.result;
    self->has_improved = true;
}

/* ---- Choosing the next plan ---- */

static uint64_t distance(const struct draw_class *class, uint32_t doubt)
{
    return class->first <= doubt ? doubt - class->first
                                 : LATER_IS_FARTHER * (uint64_t)(class->first - doubt);
}

/* Of the classes that start at one draw, the largest comes first. Empty slots come last. */
static int by_promise(const void *a, const void *b, void *doubt)
{
    const struct draw_class *x = a;
    const struct draw_class *y = b;
    uint64_t from_x = x->count ? distance(x, *(uint32_t *)doubt) : UINT64_MAX;
    uint64_t from_y = y->count ? distance(y, *(uint32_t *)doubt) : UINT64_MAX;
    return from_x != from_y       ? COMPARE(from_x, from_y)
           : x->first != y->first ? COMPARE(x->first, y->first)
           : x->count != y->count ? COMPARE(y->count, x->count)
                                  : COMPARE(x->key, y->key);
}

/* Two classes with the same first draw and as many draws are the same draws. */
static void list_rules(struct lineup *self)
{
    struct alignment *run = &self->best.alignment;
    self->base = self->best.plan;
    self->has_improved = false;
    self->rule_count = self->next_rule = 0;
    qsort_r(run->classes, ALIGNER_SLOTS, sizeof *run->classes, by_promise, &run->first_doubt);
    for (size_t i = 0; i < run->class_count && self->base.count < PLAN_MAX_RULES; i++) {
        const struct draw_class *class = &run->classes[i];
        if (i && class[-1].first == class->first && class[-1].count == class->count)
            continue;
        for (enum move move = 0; move < MOVE_GUESS && self->rule_count < LINEUP_MAX_TRIES; move++)
            if (class->moves >> move & 1 && (move != MOVE_HIGHEST || self->is_thorough) &&
                (move == MOVE_SKIP || self->best.cost))
                self->rules[self->rule_count++] = (struct plan_rule){class->key, move};
    }
}

/* After an edit, a short case with two like choices in a row may still get just the draws that it
 * had, each with its neighbour's choice. Only its input would show that. */
static bool may_fit_by_chance(const struct casefile *saved)
{
    const struct choices *choices = &saved->choices;
    for (size_t i = 1; i < choices->count && choices->count <= LONGEST_COINCIDENCE; i++) {
        struct draw_range one = outline_range(&saved->outline, i - 1);
        struct draw_range other = outline_range(&saved->outline, i);
        if (choices->items[i - 1].kind == choices->items[i].kind && one.lo == other.lo &&
            one.hi == other.hi && choices->items[i].kind != CHOICE_REPEAT)
            return *saved->finding && !saved->has_input_hash;
    }
    return false;
}

static bool is_settled(const struct lineup *self)
{
    const struct candidate *best = &self->best;
    bool is_good =
        best->fit == FIT_SAME && (self->saved->has_input_hash || !best->alignment.altered);
    bool is_exact = best->fit == FIT_SAME && !best->cost && !may_fit_by_chance(self->saved);
    return is_exact || (is_good && !self->is_thorough) || !self->saved->version ||
           self->tries >= LINEUP_MAX_TRIES || clock_seconds() > self->deadline;
}

static bool choose_plan(struct lineup *self, struct lineup_plan *plan)
{
    if (self->tries == TRY_GUESSES)
        return true;
    if (self->tries == TRY_LEARNT)
        self->deadline = clock_seconds() + MOST_SECONDS;
    if (is_settled(self))
        return false;
    self->tries += self->tries == TRY_LEARNT && !self->learnt.count && !self->learnt.ignores_spans;
    if (self->tries == TRY_LEARNT) {
        *plan = self->learnt;
        return true;
    }
    if (!self->is_thorough && !self->allowance)
        return false;
    self->allowance -= !self->is_thorough;
    if (self->next_rule == self->rule_count && self->has_improved)
        list_rules(self);
    /* To ignore spans often loses less by chance, so the first rules are listed before that. */
    plan->ignores_spans = self->tries == TRY_WITHOUT_SPANS;
    if (plan->ignores_spans)
        return true;
    if (self->next_rule == self->rule_count)
        return false;
    *plan = self->base;
    plan->rules[plan->count++] = self->rules[self->next_rule++];
    return true;
}

static struct source *start_try(struct lineup *self, bd_case *c, const struct lineup_plan *plan)
{
    self->tries++;
    self->is_last_best = false;
    aligner_start(&self->aligner, c, self->saved, plan);
    return &self->aligner.source;
}

static struct source *next_of_sweep(struct lineup *self, bd_case *c)
{
    bool is_swept = self->sweeps_any_case
                        ? self->sweep.saved || c->wants_failed_allocations
                        : self->is_thorough && needs_failed_allocation(self->saved);
    int64_t choice = 0;
    if (!is_swept || !allocation_sweep_next(&self->sweep, &choice))
        return NULL;
    struct source *source = start_try(self, c, &self->best.plan);
    source->allocation_list = choice ? NULL : &self->sweep.list;
    self->aligner.replaces_allocation = true;
    self->aligner.allocation = choice;
    return source;
}

struct source *lineup_next(struct lineup *self, bd_case *c)
{
    struct lineup_plan plan = {0};
    if (self->is_over)
        return NULL;
    if (self->sweep.has_begun || !choose_plan(self, &plan)) {
        struct source *swept = next_of_sweep(self, c);
        if (swept)
            return swept;
        self->is_over = true;
        plan = self->best.plan;
        if (plan.count || plan.ignores_spans)
            self->learnt = plan;
        if (self->is_last_best || self->best.fit == FIT_UNKNOWN)
            return NULL;
    }
    return start_try(self, c, &plan);
}

bool lineup_is_needless(const struct casefile *saved, const struct record *record)
{
    struct casefile made = casefile_of_record(record, NULL);
    bool is_same = !needs_failed_allocation(saved) &&
                   choices_hash(&made.choices) == choices_hash(&saved->choices) &&
                   (!saved->has_input_hash || made.input_hash == saved->input_hash);
    for (size_t i = 0; is_same && i < made.choices.count; i++) {
        struct draw_range range = outline_range(&saved->outline, i);
        is_same = !range_is_known(range) ||
                  (range.lo == record->ranges[i].lo && range.hi == record->ranges[i].hi);
    }
    for (size_t i = 0; is_same && i < saved->outline.sentence_count; i++)
        is_same = i < made.outline.sentence_count &&
                  made.outline.sentences[i].stamp == saved->outline.sentences[i].stamp;
    return is_same;
}

const char *lineup_explain(enum fit fit, const struct casefile *saved)
{
    if (fit == FIT_UNKNOWN)
        return "it did not run to its end";
    if (fit == FIT_OTHER_INPUT)
        return "its choices are used as they were saved, but they now make another input";
    if (needs_failed_allocation(saved))
        return "either its draws have changed, or it now has no allocation that could be made to "
               "fail (if that is right, delete its line allocation)";
    if (saved->outline.sentence_count)
        return "its sentence is not in the grammar's language, or the draws around it have changed";
    return saved->has_input_hash && saved->input_at >= saved->choices.count
               ? "the generator has changed, and no longer makes the input that was saved"
               : "the draws have changed, and some of the saved choices no longer have one that "
                 "they fit";
}
