/* A property test of edits. It makes up generators, saves cases of each, edits one draw, and lines
 * the saved cases up again. One interpreter runs them all, so where a draw is called from says
 * nothing, which is the hardest case. */
#include "unit.h"

#include "base/hash.h"
#include "lineup/lineup.h"

enum { MOST_STEPS = 64, GENERATORS = 1500, CASES = 8, DEEPEST_BLOCK = 3, DEEPEST_CALL = 3 };

enum action { DRAW, IF_MAYBE, REPEAT, COUNTED_LOOP, RECURSE, SPAN };
enum edit { INSERT, REMOVE, NEW_BOUNDS, EDIT_COUNT };

/* What the property passes to bd_input. */
enum naming { NAMES_OTHERS, NAMES_ALL, NAMES_NOTHING, NAMING_COUNT };

/* The steps of a block follow the step that holds it, up to its `end`. */
struct step {
    enum action action;
    enum choice_kind kind;
    int lo, hi;
    size_t end;
};

static struct {
    struct step steps[MOST_STEPS];
    size_t count, edited;
    bool recursion_has_span;
    enum edit edit;
    int new_hi;
    enum naming naming;
    bool is_edited;

    uint64_t others, all; /* hashes of the last run's values, without and with the edited draw's */
    bool has_bug;         /* it fails if the others' hash is this */
    uint64_t failing;
    bool has_met_edit;
} generator;

/* ---- Running a generator ---- */

static void note(size_t step, uint64_t value)
{
    generator.all = rng_mix(generator.all + rng_mix(value) + step);
    if (step != generator.edited)
        generator.others = rng_mix(generator.others + rng_mix(value) + step);
}

static uint64_t draw_value(bd_case *c, const struct step *step, int hi)
{
    if (step->kind == CHOICE_MAYBE)
        return bd_maybe(c);
    if (step->kind == CHOICE_CHOOSE)
        return bd_choose(c, (size_t)hi + 1);
    if (step->kind == CHOICE_DOUBLE)
        return double_bits(bd_double(c, step->lo, hi));
    if (step->kind == CHOICE_INT)
        return (uint64_t)bd_int(c, step->lo, hi);
    bd_slice text = bd_string(c, "abc", 0, (size_t)MIN(hi, 12));
    return hash_bytes(text.data, text.size, 0);
}

static void run_draw(bd_case *c, size_t index)
{
    const struct step *step = &generator.steps[index];
    bool is_the_one = index == generator.edited;
    generator.has_met_edit |= is_the_one;
    if (is_the_one && generator.edit == (generator.is_edited ? REMOVE : INSERT))
        return;
    bool is_rebounded = is_the_one && generator.is_edited && generator.edit == NEW_BOUNDS;
    note(index, draw_value(c, step, is_rebounded ? generator.new_hi : step->hi));
}

static void run_block(bd_case *c, size_t first, size_t end, int depth);

static void run_in_span(bd_case *c, size_t first, size_t end, int depth)
{
    BD_SPAN_AS(c, first);
    run_block(c, first, end, depth);
}

static void run_step(bd_case *c, size_t index, int depth)
{
    const struct step *step = &generator.steps[index];
    size_t rounds = 0;
    if (step->action == DRAW) {
        run_draw(c, index);
    } else if (step->action == SPAN) {
        run_in_span(c, index + 1, step->end, depth);
    } else if (step->action == REPEAT) {
        BD_REPEAT(c, 0, 4) {
            rounds++;
            run_block(c, index + 1, step->end, depth);
        }
    } else if (step->action == RECURSE) {
        rounds = depth < DEEPEST_CALL && bd_maybe(c);
        if (rounds)
            (generator.recursion_has_span ? run_in_span : run_block)(c, 0, generator.count,
                                                                     depth + 1);
    } else {
        rounds = step->action == IF_MAYBE ? bd_maybe(c) : (size_t)bd_int(c, 0, 3);
        for (size_t i = 0; i < rounds; i++)
            run_block(c, index + 1, step->end, depth);
    }
    if (step->action != DRAW)
        note(index, rounds);
}

static void run_block(bd_case *c, size_t first, size_t end, int depth)
{
    for (size_t index = first; index < end; index = generator.steps[index].end)
        run_step(c, index, depth);
}

static void property(bd_case *c)
{
    generator.others = generator.all = 0;
    run_block(c, 0, generator.count, 0);
    if (generator.naming != NAMES_NOTHING)
        bd_input(c, generator.naming == NAMES_ALL ? &generator.all : &generator.others,
                 sizeof generator.all);
    BD_CHECK(c, !generator.has_bug || generator.others != generator.failing);
}

/* ---- Making one up ---- */

/* The bounds come from a few, so that neighbours often share them. */
static struct step make_draw(struct rng *rng)
{
    static const enum choice_kind kinds[] = {CHOICE_INT,   CHOICE_INT,    CHOICE_INT,
                                             CHOICE_MAYBE, CHOICE_CHOOSE, CHOICE_STRING,
                                             CHOICE_DOUBLE};
    static const int highs[] = {3, 9, 100, 255, 1000, 65535};
    return (struct step){DRAW, kinds[rng_below(rng, LENGTH(kinds))], rng_below(rng, 4) ? 0 : -5,
                         highs[rng_below(rng, LENGTH(highs))]};
}

static void make_block(struct rng *rng, int depth)
{
    for (uint32_t left = 1 + rng_below(rng, 3) + !depth; left && generator.count < MOST_STEPS;
         left--) {
        struct step *step = &generator.steps[generator.count++];
        *step = make_draw(rng);
        if (depth < DEEPEST_BLOCK && generator.count > 1 && rng_below(rng, 5) < 2)
            step->action = 1 + rng_below(rng, depth ? SPAN - 1 : SPAN);
        if (depth && step->action == RECURSE)
            step->action = SPAN;
        if (step->action != DRAW && step->action != RECURSE)
            make_block(rng, depth + 1);
        step->end = generator.count;
    }
}

static void make_generator(struct rng *rng, enum edit edit, enum naming naming)
{
    const struct step *edited = NULL;
    while (!edited || edited->action != DRAW ||
           (edit == NEW_BOUNDS && edited->kind == CHOICE_MAYBE)) {
        generator = (__typeof__(generator)){.edit = edit, .naming = naming};
        make_block(rng, 0);
        generator.edited = rng_below(rng, (uint32_t)generator.count);
        edited = &generator.steps[generator.edited];
    }
    generator.recursion_has_span = rng_below(rng, 2);
    generator.new_hi = rng_below(rng, 2) ? 2 * edited->hi : edited->hi / 2;
}

/* ---- The test ---- */

struct score {
    size_t cases, kept, found, called_fixed;
};

/* A case that never meets the edit would be too easy, and does not count. */
static bool save_case(struct rig *rig, struct casefile *saved)
{
    generator.is_edited = generator.has_bug = generator.has_met_edit = false;
    if (rig_run(rig, property) != VERDICT_VALID || !generator.has_met_edit)
        return false;
    generator.failing = generator.others;
    generator.is_edited = true;
    CLEANUP(text_free) struct text text = {0};
    struct casefile file = casefile_of_record(&rig->c.record, "p");
    snprintf(file.finding, sizeof file.finding, "check-1");
    casefile_format(&file, &text);
    assert_true(casefile_parse(saved, text_view(&text), &(struct error){0}));
    return true;
}

/* Returns whether every try passed. */
static bool line_up(struct rig *rig, struct lineup *lineup, const struct casefile *saved)
{
    lineup_start(lineup, saved, generator.has_bug);
    for (struct source *source; (source = lineup_next(lineup, &rig->c));) {
        enum verdict verdict = case_run(&rig->c, source);
        if (verdict == VERDICT_FAILED)
            return false;
        lineup_take(lineup, verdict);
    }
    return true;
}

/* Each case is tried as one of a corpus, and then as a kept failure whose bug is still there. */
static void try_generator(struct rig *rig, struct score *score)
{
    static struct lineup of_corpus;
    static struct lineup of_failures;
    of_corpus = of_failures = (struct lineup){0};
    for (int i = 0; i < CASES; i++) {
        CLEANUP(casefile_free) struct casefile saved = {0};
        if (!save_case(rig, &saved))
            continue;
        score->cases++;
        line_up(rig, &of_corpus, &saved);
        score->kept += generator.others == generator.failing;
        generator.has_bug = true;
        bool passes = line_up(rig, &of_failures, &saved);
        score->found += !passes;
        score->called_fixed += passes && of_failures.best.fit > FIT_STALE;
    }
}

static void saved_cases_outlive_an_edit(void **state)
{
    static const char *const edits[] = {"inserted", "removed", "new bounds"};
    static const char *const namings[] = {"the other values", "all values", "nothing"};
    struct rig *rig = *state;
    struct score scores[NAMING_COUNT][EDIT_COUNT] = {0};
    struct rng rng = rng_seeded(2);
    rig->c.keeps_outline = true;
    for (size_t i = 0; i < GENERATORS; i++) {
        make_generator(&rng, i % EDIT_COUNT, i / EDIT_COUNT % NAMING_COUNT);
        try_generator(rig, &scores[generator.naming][generator.edit]);
    }
    bool is_good = true;
    for (size_t i = 0; i < (size_t)NAMING_COUNT * EDIT_COUNT; i++) {
        const struct score *score = &scores[i / EDIT_COUNT][i % EDIT_COUNT];
        print_message("%s, and the input is %s: of %zu cases, %.1f%% keep their other values, "
                      "%.1f%% still find their bug, and %zu are called fixed\n",
                      edits[i % EDIT_COUNT], namings[i / EDIT_COUNT], score->cases,
                      100.0 * (double)score->kept / (double)score->cases,
                      100.0 * (double)score->found / (double)score->cases, score->called_fixed);
        is_good &= score->cases > GENERATORS / 3 && score->kept * 100 >= score->cases * 95 &&
                   !score->called_fixed;
    }
    assert_true(is_good);
}

int main(void)
{
    const struct CMUnitTest tests[] = {RIGGED(saved_cases_outlive_an_edit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
