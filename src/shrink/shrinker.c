/* The order of simplicity, the one place where a draft is run and accepted, and the schedule of the
 * passes. */
#include "shrink/shrinker.h"

#include "base/hash.h"

#include <math.h>

enum {
    REMEMBERED_PROPOSALS = 1 << 20,
    MOST_REPAIR_ROUNDS = 6,
    LONG_INPUT =
        256, /* in bytes; it would be slow to try every edit of one before finding its checksums */
};

/* ---- The order ---- */

/* Whole numbers come first, then fractions, then the infinities, then NaN. */
static int compare_doubles(double a, double b)
{
    int class_a = isnan(a) ? 3 : isinf(a) ? 2 : a != trunc(a);
    int class_b = isnan(b) ? 3 : isinf(b) ? 2 : b != trunc(b);
    if (class_a != class_b)
        return class_a - class_b;
    int by_size = COMPARE(fabs(a), fabs(b));
    return by_size ? by_size : COMPARE(double_bits(a), double_bits(b));
}

static uint64_t magnitude(uint64_t value)
{
    return (int64_t)value < 0 ? 0 - value : value;
}

int shrinker_compare_values(enum choice_kind kind, uint64_t a, uint64_t b)
{
    if (choice_form(kind) == FORM_REAL)
        return compare_doubles(double_from_bits(a), double_from_bits(b));
    if (choice_form(kind) == FORM_SIGNED && magnitude(a) != magnitude(b))
        return COMPARE(magnitude(a), magnitude(b));
    return COMPARE(a, b);
}

static int compare_texts(const char *a, const char *b, size_t size, uint64_t simplest)
{
    for (size_t i = 0; i < size; i++)
        if (a[i] != b[i])
            return (uint8_t)a[i] == simplest   ? -1
                   : (uint8_t)b[i] == simplest ? 1
                                               : COMPARE((uint8_t)a[i], (uint8_t)b[i]);
    return 0;
}

static int compare_at(const struct shrinker *s, const struct choices *other, size_t index)
{
    const struct choice *a = &other->items[index];
    const struct choice *b = &s->best.items[index];
    if (a->kind != b->kind || a->size != b->size)
        return a->kind != b->kind ? COMPARE(a->kind, b->kind) : COMPARE(a->size, b->size);
    if (choice_form(a->kind) != FORM_TEXT)
        return shrinker_compare_values(a->kind, a->value, b->value);
    if (s->bounds[index].has_simplifications)
        return language_compare(choices_text(other, index), choices_text(&s->best, index));
    return compare_texts(other->bytes + a->value, s->best.bytes + b->value, a->size,
                         s->bounds[index].simplest);
}

static bool is_simpler(const struct shrinker *s, const struct choices *other)
{
    if (other->count != s->best.count)
        return other->count < s->best.count;
    int order = COMPARE(other->byte_count, s->best.byte_count);
    for (size_t i = 0; !order && i < other->count; i++)
        order = compare_at(s, other, i);
    return order < 0;
}

/* ---- The draft ---- */

void shrinker_draft(struct shrinker *s)
{
    s->draft_count = s->best.count;
    memcpy(s->draft, s->best.items, s->best.count * sizeof *s->draft);
    s->draft_bytes.size = 0;
    text_append(&s->draft_bytes, s->best.bytes, s->best.byte_count);
}

void shrinker_replace(struct shrinker *s, struct range range, struct range with)
{
    size_t size = with.to - with.from;
    memmove(s->draft + range.from + size, s->draft + range.to,
            (s->draft_count - range.to) * sizeof *s->draft);
    memcpy(s->draft + range.from, s->best.items + with.from, size * sizeof *s->draft);
    s->draft_count += size - (range.to - range.from);
}

void shrinker_delete(struct shrinker *s, struct range range)
{
    shrinker_replace(s, range, (struct range){0, 0});
}

uint32_t shrinker_span_at(const struct shrinker *s, size_t index)
{
    uint32_t number = s->span_count;
    while (number && (s->spans[number].first > index || s->spans[number].end <= index))
        number--;
    return number;
}

/* ---- Running a draft ---- */

/* A worker that crashed left its spans open, and a subject that corrupts memory may have
 * overwritten them. So this closes them, and stops at the first that makes no sense. */
static void copy_spans(struct shrinker *s, const struct record *record)
{
    uint32_t count = (uint32_t)MIN(record->state->span_count, record->span_capacity);
    s->spans = memory_resize(s->spans, (size_t)count + 1, sizeof *s->spans);
    s->spans[0] = (struct span){.end = (uint32_t)s->best.count};
    for (s->span_count = 0; s->span_count < count; s->span_count++) {
        struct span span = record->spans[s->span_count + 1];
        if (span.parent > s->span_count)
            break;
        const struct span *parent = &s->spans[span.parent];
        span.end = span.end == span.first ? parent->end : span.end;
        if (span.first < s->spans[s->span_count].first || span.first >= span.end ||
            span.end > parent->end)
            break;
        s->spans[s->span_count + 1] = span;
    }
}

static void set_best(struct shrinker *s, const struct choices *choices)
{
    choices_free(&s->best);
    s->best = choices_duplicate(choices);
    s->bounds = memory_resize(s->bounds, choices->count, sizeof *s->bounds);
    memcpy(s->bounds, s->judge->bounds, choices->count * sizeof *s->bounds);
    /* No edit makes a draft more than twice as long, even for a moment. */
    s->draft = memory_resize(s->draft, 2 * choices->count, sizeof *s->draft);
    s->positions = memory_resize(s->positions, choices->count, sizeof *s->positions);
    copy_spans(s, s->judge->record);
    s->failed_site = s->judge->record->state->failed_site;
}

static uint64_t hash_choices(const struct choices *choices)
{
    uint64_t hash = 0;
    for (const struct choice *each = choices->items; each < choices->items + choices->count; each++)
        hash = choice_form(each->kind) == FORM_TEXT
                   ? hash_bytes(choices->bytes + each->value, each->size, hash)
                   : hash_bytes(&each->value, sizeof each->value, hash);
    return hash;
}

/* Records a hash, and returns whether it was new. Once the set is full, any hash that it lacks
 * is. */
static bool remember(struct shrinker *s, uint64_t hash)
{
    return hashset_put(&s->tried, hash, 0, 1) || !hashset_get(&s->tried, hash);
}

static bool fails(struct shrinker *s, const struct proposal *proposal, struct choices *drawn)
{
    enum proposal_outcome outcome = s->judge->run(s->judge, proposal);
    s->is_over = outcome == OUTCOME_OUT_OF_BUDGET;
    s->runs += !s->is_over;
    *drawn = record_choices(s->judge->record);
    if (s->is_over || !choices_is_sound(drawn))
        return false;
    remember(s, hash_choices(drawn));
    return outcome == OUTCOME_SAME_FAILURE;
}

static struct choices draft_of(const struct shrinker *s)
{
    return (struct choices){s->draft, s->draft_bytes.data, s->draft_count, s->draft_bytes.size};
}

/* An edit may have broken a checksum, or changed how many allocations come before the one that is
 * to fail. The draft then gets further runs, with that put right. */
static bool fails_once_mended(struct shrinker *s, struct proposal proposal, struct choices *drawn)
{
    proposal.logs_comparisons = s->checksums.count;
    bool has_failed = fails(s, &proposal, drawn);
    for (int round = 0; !has_failed && proposal.logs_comparisons && round < MOST_REPAIR_ROUNDS &&
                        framing_repair(s);
         round++)
        has_failed = fails(s, &proposal, drawn);
    proposal.aimed_site = s->failed_site;
    return has_failed ||
           (s->failed_site && s->judge->record->state->failed_site != s->failed_site &&
            fails(s, &proposal, drawn));
}

bool shrinker_probe(struct shrinker *s)
{
    return fails_once_mended(s, (struct proposal){draft_of(s)}, &(struct choices){0});
}

bool shrinker_probe_logged(struct shrinker *s)
{
    return fails(s, &(struct proposal){draft_of(s), .logs_comparisons = true},
                 &(struct choices){0});
}

static bool keep_if_better(struct shrinker *s, struct proposal proposal)
{
    struct choices drawn;
    if (!fails_once_mended(s, proposal, &drawn) || !is_simpler(s, &drawn))
        return false;
    set_best(s, &drawn);
    s->successes++;
    return true;
}

bool shrinker_try_guided(struct shrinker *s, uint32_t span, struct guide guide)
{
    struct proposal proposal = {
        draft_of(s), span, span ? s->spans[span].end + s->draft_count - s->best.count : 0, guide};
    const uint64_t alignment[] = {span, proposal.resume, guide.count, guide.coin};
    uint64_t hash = hash_choices(&proposal.choices);
    /* If some run drew exactly these choices, the draft would only repeat it, whichever span is
     * named. */
    return !s->is_over && !hashset_get(&s->tried, hash) &&
           remember(s, hash_bytes(alignment, sizeof alignment, hash)) &&
           keep_if_better(s, proposal);
}

/* One that succeeds leaves the list, so the next has its ordinal. */
void shrinker_try_simplifications(struct shrinker *s, size_t index)
{
    if (!remember(s, hash_bytes(&index, sizeof index, hash_choices(&s->best))))
        return;
    for (size_t ordinal = 1; !s->is_over && index < s->best.count;) {
        shrinker_draft(s);
        if (!keep_if_better(s,
                            (struct proposal){draft_of(s), .simplification = {index, ordinal}}) &&
            s->judge->bounds[index].simplified_by != ordinal++)
            return;
    }
}

bool shrinker_try(struct shrinker *s, uint32_t span)
{
    return shrinker_try_guided(s, span, (struct guide){0});
}

/* ---- The rounds ---- */

typedef void pass(struct shrinker *s);

static bool run_passes(struct shrinker *s, pass *const *passes)
{
    uint64_t before = s->successes;
    for (; *passes && !s->is_over; passes++)
        (*passes)(s);
    return s->successes > before;
}

/* Repeats the passes until none helps. Those that shorten the case come first, as they make all
 * later runs cheaper. The last three groups take many runs and seldom succeed, so each is tried
 * only when those before it have stalled. */
static void run_rounds(struct shrinker *s)
{
    static pass *const shorten[] = {pass_drop_elements, pass_hoist,           pass_drop_optionals,
                                    pass_join,          pass_shorten_counted, NULL};
    static pass *const lower[] = {pass_lower_equals,   pass_lower_each,        pass_lower_pairs,
                                  pass_simplify_texts, pass_spare_allocations, NULL};
    static pass *const rearrange[] = {pass_hoist_guided, pass_reorder, pass_move_between_pairs,
                                      pass_drop_and_renumber, NULL};
    static pass *const last_resort[] = {pass_cut_within_lengths, pass_drop_blocks, NULL};
    static pass *const at_random[] = {pass_combine, NULL};
    pass_zero_all(s);
    for (bool improved = true; improved && !s->is_over;) {
        improved = run_passes(s, shorten);
        improved |= run_passes(s, lower);
        improved = improved || run_passes(s, rearrange) || run_passes(s, last_resort) ||
                   run_passes(s, at_random);
    }
}

bool shrink(struct judge *judge, const struct choices *failing, struct shrunk *result)
{
    CLEANUP(shared_free) struct shared shared = {0};
    struct shrinker s = {.judge = judge,
                         .tried = hashset_create(&shared, STORE_OTHER, REMEMBERED_PROPOSALS)};
    struct choices drawn;
    bool has_failed = fails(&s, &(struct proposal){.choices = *failing}, &drawn);
    if (has_failed) {
        set_best(&s, &drawn);
        framing_find_checksums(&s, LONG_INPUT);
        run_rounds(&s);
    }
    /* What has been tried without repairs may succeed with them. */
    if (has_failed && !s.checksums.count && framing_find_checksums(&s, 0)) {
        s.tried = hashset_create(&shared, STORE_OTHER, REMEMBERED_PROPOSALS);
        run_rounds(&s);
    }
    *result = (struct shrunk){s.best, s.runs, !s.is_over};
    free(s.bounds);
    free(s.spans);
    free(s.draft);
    free(s.positions);
    text_free(&s.draft_bytes);
    return has_failed;
}
