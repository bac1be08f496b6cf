/* The passes that lower numbers, flags and alternatives. A failure often needs a value to be past
 * some threshold, which bisection finds. It may also need two values to be equal, or to keep their
 * difference or their sum. Neither can then be lowered alone, so some passes move several at
 * once. */
#include "shrink/shrinker.h"

#include <math.h>

enum { NEIGHBOURS = 8, LARGEST_GROUP = 64, FEW_ALTERNATIVES = 32 };

/* Integers that are lowered by the same amount. The first is the nearest to its simplest value. */
struct group {
    size_t indexes[LARGEST_GROUP];
    size_t count;
};

static bool try_value(struct shrinker *s, size_t index, uint64_t value)
{
    shrinker_draft(s);
    s->draft[index].value = value;
    return shrinker_try(s, shrinker_span_at(s, index));
}

/* How far the group can still be lowered: 0 if it is no longer all integers, or the budget is gone.
 */
static uint64_t slack(const struct shrinker *s, const struct group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if (!is_integer(s, group->indexes[i]))
            return 0;
    return s->is_over ? 0 : distance_of(s, group->indexes[0]);
}

static bool try_slack(struct shrinker *s, const struct group *group, uint64_t target)
{
    if (target >= slack(s, group))
        return false;
    uint64_t drop = slack(s, group) - target;
    shrinker_draft(s);
    for (const size_t *each = group->indexes; each < group->indexes + group->count; each++)
        s->draft[*each].value = at_distance(s, *each, distance_of(s, *each) - drop);
    return shrinker_try(s, group->count == 1 ? shrinker_span_at(s, group->indexes[0]) : 0);
}

/* A step or two shows whether the group can be lowered at all. Most thresholds are small, so the
 * search then comes up from below before it bisects. */
static void lower_group(struct shrinker *s, const struct group *group)
{
    if (try_slack(s, group, 0) ||
        !(try_slack(s, group, slack(s, group) - 1) || try_slack(s, group, slack(s, group) - 2) ||
          try_slack(s, group, slack(s, group) / 2)))
        return;
    uint64_t too_low = 0;
    for (uint64_t step = 2; step < slack(s, group) / 2 && !try_slack(s, group, step);
         step *= step) {
        too_low = step;
        if (step > UINT32_MAX)
            break;
    }
    while (too_low + 1 < slack(s, group)) {
        uint64_t middle = too_low + (slack(s, group) - too_low) / 2;
        uint64_t geometric = (uint64_t)sqrt((double)too_low * (double)slack(s, group));
        middle = geometric > 2 * too_low ? geometric : middle;
        if (!try_slack(s, group, middle))
            too_low = middle;
    }
}

static bool is_within(const struct shrinker *s, size_t index, uint64_t value)
{
    const struct bounds *bounds = &s->bounds[index];
    return value - bounds->lo <= bounds->hi - bounds->lo;
}

static bool try_if_simpler(struct shrinker *s, size_t index, uint64_t value)
{
    return is_integer(s, index) && is_within(s, index, value) &&
           shrinker_compare_values(s->best.items[index].kind, value, s->best.items[index].value) <
               0 &&
           try_value(s, index, value);
}

static void lower_integer(struct shrinker *s, size_t index)
{
    static const int64_t near[] = {0, 1, -1, 2, -2};
    for (size_t i = 0; i < LENGTH(near); i++)
        if (try_if_simpler(s, index, s->bounds[index].simplest + (uint64_t)near[i]))
            return;
    try_if_simpler(s, index, 0 - s->best.items[index].value);
    lower_group(s, &(struct group){{index}, 1});
}

/* Alternatives have no order to bisect, so each earlier one is tried: first with the rest of its
 * span as it is, and then with the rest at its simplest. */
static void lower_alternative(struct shrinker *s, size_t index)
{
    uint32_t span = shrinker_span_at(s, index);
    uint64_t current = s->best.items[index].value;
    for (uint64_t value = s->bounds[index].simplest; value < MIN(current, FEW_ALTERNATIVES);
         value++) {
        if (try_value(s, index, value))
            return;
        shrinker_draft(s);
        s->draft[index].value = value;
        shrinker_delete(s, (struct range){index + 1, s->spans[span].end});
        if (shrinker_try(s, span))
            return;
    }
}

static bool try_double(struct shrinker *s, size_t index, double value)
{
    const struct choice *choice = &s->best.items[index];
    return index < s->best.count && choice_form(choice->kind) == FORM_REAL &&
           shrinker_compare_values(choice->kind, double_bits(value), choice->value) < 0 &&
           try_value(s, index, double_bits(value));
}

/* Looks for a whole number first, and for few decimals if only a fraction fails. */
static void lower_double(struct shrinker *s, size_t index)
{
    double x = double_from_bits(s->best.items[index].value);
    if (try_double(s, index, double_from_bits(s->bounds[index].simplest)))
        return;
    const double instead[] = {
        1, fabs(x), INFINITY, copysign(__DBL_MAX__, x), trunc(x), trunc(x) + copysign(1, x)};
    for (size_t i = 0; i < LENGTH(instead); i++)
        x = try_double(s, index, instead[i]) ? instead[i] : x;
    for (double too_low = 0; isfinite(x) && x == trunc(x) && !s->is_over;) {
        double middle = too_low + trunc((x - too_low) / 2);
        if (fabs(x) > 16 * (fabs(too_low) + 1))
            middle = copysign(trunc(sqrt(fabs(too_low) + 1) * sqrt(fabs(x))), x);
        if (middle == too_low || middle == x)
            return;
        *(try_double(s, index, middle) ? &x : &too_low) = middle;
    }
    for (int decimals = 1; decimals < 10 && isfinite(x); decimals++)
        if (try_double(s, index, trunc(x * pow(10, decimals)) / pow(10, decimals)))
            return;
}

/* Sets the value choices among the next `count` to their simplest. */
static bool try_zeroing(struct shrinker *s, size_t from, size_t count)
{
    size_t changed = 0;
    shrinker_draft(s);
    for (size_t i = from; i < s->best.count && changed < count; i++) {
        if (is_integer(s, i) && !choice_is_structural(s->draft[i].kind) && distance_of(s, i)) {
            s->draft[i].value = s->bounds[i].simplest;
            changed++;
        }
    }
    return changed && shrinker_try(s, 0);
}

/* If the values do not matter, this one run makes many later drafts the same. */
void pass_zero_all(struct shrinker *s)
{
    try_zeroing(s, 0, SIZE_MAX);
}

void pass_lower_each(struct shrinker *s)
{
    EACH_CHOICE(s, index)
    {
        struct choice choice = s->best.items[index];
        enum choice_form form = choice_form(choice.kind);
        if (choice.value == s->bounds[index].simplest || choice.kind == CHOICE_REPEAT)
            continue;
        if (choice_is_structural(choice.kind))
            lower_alternative(s, index);
        if (form == FORM_REAL)
            lower_double(s, index);
        else if (is_integer(s, index) && s->best.items[index].value == choice.value)
            lower_integer(s, index);
        /* Where one value does not matter, the next few often do not either. */
        if (is_integer(s, index) && !distance_of(s, index))
            for (size_t count = 2; try_zeroing(s, index, count);)
                count *= 2;
    }
}

static bool are_alike(const struct shrinker *s, size_t a, size_t b)
{
    return is_integer(s, a) && is_integer(s, b) && s->best.items[a].kind == s->best.items[b].kind;
}

/* Equal values often must stay equal. */
void pass_lower_equals(struct shrinker *s)
{
    EACH_CHOICE(s, index)
    {
        struct group group = {.count = 0};
        for (size_t i = 0; i < s->best.count && group.count < LARGEST_GROUP; i++)
            if (are_alike(s, index, i) && s->best.items[i].value == s->best.items[index].value &&
                s->bounds[i].simplest == s->bounds[index].simplest)
                group.indexes[group.count++] = i;
        if (group.count > 1 && group.indexes[0] == index)
            lower_group(s, &group);
    }
}

/* Calls `edit` for each integer that is not at its simplest, with each of the next few like it. */
static void each_pair(struct shrinker *s, void (*edit)(struct shrinker *, size_t, size_t))
{
    EACH_CHOICE(s, first)
    {
        size_t seen = 0;
        for (size_t second = first + 1;
             second < s->best.count && seen < NEIGHBOURS && is_integer(s, first) &&
             distance_of(s, first) && !s->is_over;
             second++) {
            if (are_alike(s, first, second) && !choice_is_structural(s->best.items[first].kind)) {
                edit(s, first, second);
                seen++;
            }
        }
    }
}

static void lower_pair(struct shrinker *s, size_t first, size_t second)
{
    bool in_order = distance_of(s, first) <= distance_of(s, second);
    lower_group(s, &(struct group){{in_order ? first : second, in_order ? second : first}, 2});
}

/* Lowers two integers together, which keeps their difference. */
void pass_lower_pairs(struct shrinker *s)
{
    each_pair(s, lower_pair);
}

/* A sum past the second's bounds wraps around them, as it would in a type of that range. */
static bool try_moving(struct shrinker *s, size_t first, size_t second, uint64_t amount)
{
    if (!are_alike(s, first, second) || amount > distance_of(s, first))
        return false;
    const struct bounds *bounds = &s->bounds[second];
    uint64_t size = bounds->hi - bounds->lo + 1;
    shrinker_draft(s);
    s->draft[first].value = at_distance(s, first, distance_of(s, first) - amount);
    uint64_t offset =
        s->draft[second].value + (s->best.items[first].value - s->draft[first].value) - bounds->lo;
    bool wraps = size && (size & (size - 1)) == 0;
    s->draft[second].value = bounds->lo + (wraps ? offset % size : offset);
    return is_within(s, second, s->draft[second].value) && shrinker_try(s, 0);
}

static void move_between(struct shrinker *s, size_t first, size_t second)
{
    const struct choice *choices = s->best.items;
    if (shrinker_compare_values(choices[first].kind, choices[second].value, choices[first].value) <
        0) {
        shrinker_draft(s);
        s->draft[first] = choices[second];
        s->draft[second] = choices[first];
        if (shrinker_try(s, 0))
            return;
    }
    if (try_moving(s, first, second, distance_of(s, first)) || !try_moving(s, first, second, 1))
        return;
    for (uint64_t amount = is_integer(s, first) ? distance_of(s, first) : 0; amount;)
        amount = try_moving(s, first, second, amount) ? amount : amount / 2;
}

/* Swaps two values, or moves an amount from the first to the second, which keeps their sum. */
void pass_move_between_pairs(struct shrinker *s)
{
    each_pair(s, move_between);
}

/* Has no allocation fail, or else only the first of those that did. */
void pass_spare_allocations(struct shrinker *s)
{
    EACH_CHOICE(s, index)
    {
        if (!choices_have_allocation_at(&s->best, index))
            continue;
        shrinker_draft(s);
        shrinker_delete(s, (struct range){index, index + 1});
        if (shrinker_try(s, 0) || (int64_t)s->best.items[index].value > 0)
            continue;
        shrinker_draft(s);
        s->draft[index].value = 0 - s->draft[index].value;
        shrinker_try(s, 0);
    }
}
