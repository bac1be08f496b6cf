#include "details/generated.h"

#include "base/json.h"
#include "base/rng.h"
#include "executor/stack.h"

#include <inttypes.h>

/* An alternative is named if so many cases have taken it and none was valid, though at the rate of
 * the draw's other alternatives so many would have been. */
enum { FEWEST_CASES = 10, FEWEST_EXPECTED = 6, MOST_PROBES = 16 };

/* ---- In a worker ---- */

void generated_count_rejection(struct generated *self, const bd_case *c)
{
    for (struct rejection *each = self->rejections; each < self->rejections + MAX_REJECTIONS;
         each++) {
        if (UNLIKELY(!each->place_key)) {
            snprintf(each->place, sizeof each->place, "%s", c->rejected_at);
            snprintf(each->condition, sizeof each->condition, "%s", c->rejected_for);
            each->place_key = c->rejected_at;
            each->condition_key = c->rejected_for;
        }
        if (each->place_key == c->rejected_at && each->condition_key == c->rejected_for) {
            each->runs++;
            return;
        }
    }
}

static struct alternative_count *find_count(struct generated *self, struct alternative alternative)
{
    uint64_t hash = rng_mix(alternative.caller + rng_mix(alternative.value));
    for (size_t i = 0; i < MOST_PROBES; i++) {
        struct alternative_count *slot = &self->alternatives[(hash + i) % ALTERNATIVE_SLOTS];
        if (!slot->alternative.caller)
            slot->alternative = alternative;
        if (slot->alternative.caller == alternative.caller &&
            slot->alternative.value == alternative.value)
            return slot;
    }
    return NULL;
}

void generated_count_alternatives(struct generated *self, const struct alternative_list *list,
                                  bool is_valid)
{
    self->examined++;
    for (size_t i = 0; i < list->count; i++) {
        struct alternative_count *count = find_count(self, list->items[i]);
        if (count && count->last_examined != self->examined) {
            count->last_examined = self->examined;
            count->cases++;
            count->valid_cases += is_valid;
        }
    }
}

struct excerpt *generated_take_sample(struct generated *self, bool is_valid)
{
    uint64_t number = self->sampled[is_valid]++;
    number = number < SAMPLES ? number : rng_mix(number) % (number + 1);
    return number < SAMPLES ? &self->samples[is_valid][number] : NULL;
}

/* ---- Sizes, samples and rejections ---- */

static void format_sizes(const struct generated *all, size_t count, struct text *out)
{
    uint64_t sum[2][SIZE_CLASSES][2] = {0};
    bool has_inputs = false;
    for (size_t i = 0; i < count * 2 * SIZE_CLASSES * 2; i++) {
        size_t input = i / 2 / SIZE_CLASSES % 2;
        uint64_t runs = all[i / 2 / SIZE_CLASSES / 2].sizes[input][i / 2 % SIZE_CLASSES][i % 2];
        sum[input][i / 2 % SIZE_CLASSES][i % 2] += runs;
        has_inputs |= input && runs;
    }
    text_printf(out, "\n  \"size_unit\": \"%s\",\n  \"sizes\": [",
                has_inputs ? "bytes" : "choices");
    for (size_t bits = 0, written = 0; bits < SIZE_CLASSES; bits++) {
        const uint64_t *runs = sum[has_inputs][bits];
        if (runs[0] || runs[1])
            text_printf(out,
                        "%s\n    {\"from\": %" PRIu64 ", \"to\": %" PRIu64 ", \"valid\": %" PRIu64
                        ", \"invalid\": %" PRIu64 "}",
                        written++ ? "," : "", (UINT64_C(1) << bits) / 2, (UINT64_C(1) << bits) - 1,
                        runs[1], runs[0]);
    }
    text_puts(out, "]");
}

static void format_samples(const struct generated *first, struct text *out)
{
    text_puts(out, ",\n  \"samples\": [");
    for (size_t valid = 2, written = 0; valid--;) {
        for (size_t i = 0; i < MIN(first->sampled[valid], SAMPLES); i++) {
            text_puts(out, written++ ? ",\n    {" : "\n    {");
            excerpt_format(&first->samples[valid][i], out);
            text_puts(out, "}");
        }
    }
    text_puts(out, "]");
}

static int by_runs(const void *a, const void *b)
{
    return COMPARE(((const struct rejection *)b)->runs, ((const struct rejection *)a)->runs);
}

struct rejection *generated_sum_rejections(const struct generated *all, size_t count)
{
    struct rejection *sums = memory_zeroed(MAX_REJECTIONS + 1, sizeof *sums);
    size_t end = 0;
    for (size_t i = 0; i < count * MAX_REJECTIONS; i++) {
        struct rejection each = all[i / MAX_REJECTIONS].rejections[i % MAX_REJECTIONS];
        each.place[sizeof each.place - 1] = each.condition[sizeof each.condition - 1] = '\0';
        size_t at = 0;
        while (at < end && (strcmp(sums[at].place, each.place) != 0 ||
                            strcmp(sums[at].condition, each.condition) != 0))
            at++;
        if (at < end)
            sums[at].runs += each.runs;
        else if (each.place_key && end < MAX_REJECTIONS)
            sums[end++] = each;
    }
    qsort(sums, end, sizeof *sums, by_runs);
    return sums;
}

static void format_rejections(const struct generated *all, size_t count, struct text *out)
{
    AUTO_FREE struct rejection *sums = generated_sum_rejections(all, count);
    text_puts(out, ",\n  \"rejections\": [");
    for (const struct rejection *each = sums; each->place_key; each++) {
        json_put_string(out, each == sums ? "\n    {" : ",\n    {", "place", each->place);
        json_put_string(out, ", ", "condition", each->condition);
        text_printf(out, ", \"runs\": %" PRIu64 "}", each->runs);
    }
    text_puts(out, "]");
}

/* ---- Alternatives ---- */

/* A draw that the compiler has copied has several callers, and one place. */
struct placed_count {
    const char *place;
    struct alternative_count count;
};

static int by_draw(const struct placed_count *x, const struct placed_count *y)
{
    int order = strcmp(x->place, y->place);
    return order ? order : COMPARE(x->count.alternative.kind, y->count.alternative.kind);
}

static int by_alternative(const void *a, const void *b)
{
    const struct placed_count *x = a;
    const struct placed_count *y = b;
    int order = by_draw(x, y);
    return order
               ? order
               : COMPARE((int64_t)x->count.alternative.value, (int64_t)y->count.alternative.value);
}

static size_t join_equals(struct placed_count *counts, size_t count)
{
    size_t kept = 0;
    qsort(counts, count, sizeof *counts, by_alternative);
    for (size_t i = 0; i < count; i++) {
        if (kept && by_alternative(&counts[kept - 1], &counts[i]) == 0) {
            counts[kept - 1].count.cases += counts[i].count.cases;
            counts[kept - 1].count.valid_cases += counts[i].count.valid_cases;
        } else {
            counts[kept++] = counts[i];
        }
    }
    return kept;
}

static void format_draw(const struct placed_count *counts, size_t count, size_t *written,
                        struct text *out)
{
    double cases = 0;
    double valid_cases = 0;
    for (size_t i = 0; i < count; i++) {
        cases += counts[i].count.valid_cases ? (double)counts[i].count.cases : 0;
        valid_cases += (double)counts[i].count.valid_cases;
    }
    for (const struct placed_count *each = counts; each < counts + count; each++) {
        struct alternative alternative = each->count.alternative;
        if (each->count.valid_cases || each->count.cases < FEWEST_CASES ||
            (double)each->count.cases * valid_cases < FEWEST_EXPECTED * MAX(cases, 1))
            continue;
        enum choice_kind kind = MIN(alternative.kind, CHOICE_PICK);
        json_put_string(out, (*written)++ ? ",\n    {" : "\n    {", "place", each->place);
        text_printf(out, ", \"draw\": \"%s\", \"alternative\": ", choice_name(kind));
        if (choice_form(kind) == FORM_FLAG)
            text_puts(out, alternative.value ? "true" : "false");
        else
            text_printf(out, "%" PRId64, (int64_t)alternative.value);
        text_printf(out, ", \"cases\": %" PRIu64 "}", each->count.cases);
    }
}

static void format_alternatives(const struct generated *all, size_t workers, struct text *out)
{
    AUTO_FREE struct placed_count *counts = NULL;
    size_t count = 0;
    bool has_suspect = false;
    for (size_t i = 0; i < workers * ALTERNATIVE_SLOTS; i++) {
        struct alternative_count each =
            all[i / ALTERNATIVE_SLOTS].alternatives[i % ALTERNATIVE_SLOTS];
        if (each.cases)
            APPEND(counts, count, (struct placed_count){"", each});
        has_suspect |= each.cases * workers >= FEWEST_CASES && !each.valid_cases;
    }
    count = has_suspect ? count : 0;
    AUTO_FREE uintptr_t *calls = memory_zeroed(count, sizeof *calls);
    for (size_t i = 0; i < count; i++)
        calls[i] = counts[i].count.alternative.caller - 1;
    CLEANUP(stack_free) struct stack places = stack_of_addresses(calls, count);
    for (size_t i = 0; i < count; i++)
        counts[i].place = places.frames[i].place;
    count = count ? join_equals(counts, count) : 0;
    text_puts(out, ",\n  \"never_valid\": [");
    for (size_t first = 0, end = 1, written = 0; end <= count; end++) {
        if (end == count || by_draw(&counts[first], &counts[end]) != 0) {
            format_draw(counts + first, end - first, &written, out);
            first = end;
        }
    }
    text_puts(out, "]");
}

void generated_format(const struct generated *all, size_t count, struct text *out)
{
    format_sizes(all, count, out);
    format_samples(all, out);
    format_rejections(all, count, out);
    format_alternatives(all, count, out);
}
