/* The passes that lower numbers, flags and alternatives. */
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
    draft_start(s);
    s->draft[index].value = value;
    return shrinker_try(s, shrinker_span_at(s, index));
}

static bool is_intact(const struct shrinker *s, const struct group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if (!is_integer(s, group->indexes[i]))
            return false;
    return !s->is_over;
}

static uint64_t height(const struct shrinker *s, const struct group *group)
{
    return is_intact(s, group) ? distance_of(s, group->indexes[0]) : 0;
}

static bool try_height(struct shrinker *s, const struct group *group, uint64_t target)
{
    if (target >= height(s, group))
        return false;
    uint64_t drop = height(s, group) - target;
    draft_start(s);
    for (const size_t *each = group->indexes; each < group->indexes + group->count; each++)
        s->draft[*each].value = at_distance(s, *each, distance_of(s, *each) - drop);
    return shrinker_try(s, group->count == 1 ? shrinker_span_at(s, group->indexes[0]) : 0);
}

/* A step or two shows whether there is a slope to go down. Most thresholds are small, so the search
 * then comes up from below, and bisects. */
static void descend(struct shrinker *s, const struct group *group)
{
    if (try_height(s, group, 0) ||
        !(try_height(s, group, height(s, group) - 1) ||
          try_height(s, group, height(s, group) - 2) || try_height(s, group, height(s, group) / 2)))
        return;
    uint64_t too_low = 0;
    for (uint64_t step = 2; step < height(s, group) / 2 && !try_height(s, group, step);
         step *= step) {
        too_low = step;
        if (step > UINT32_MAX)
            break;
    }
    while (too_low + 1 < height(s, group)) {
        uint64_t middle = too_low + (height(s, group) - too_low) / 2;
        uint64_t geometric = (uint64_t)sqrt((double)too_low * (double)height(s, group));
        middle = geometric > 2 * too_low ? geometric : middle;
        if (!try_height(s, group, middle))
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
           compare_values(s->best.items[index].kind, value, s->best.items[index].value) < 0 &&
           try_value(s, index, value);
}

static void lower_integer(struct shrinker *s, size_t index)
{
    static const int64_t near[] = {0, 1, -1, 2, -2};
    for (size_t i = 0; i < LENGTH(near); i++)
        if (try_if_simpler(s, index, s->bounds[index].simplest + (uint64_t)near[i]))
            return;
    try_if_simpler(s, index, 0 - s->best.items[index].value);
    descend(s, &(struct group){{index}, 1});
}

/* Alternatives have no slope, so each earlier one is tried: with the rest of its span as it is, and
 * with all that at its simplest. */
static void lower_alternative(struct shrinker *s, size_t index)
{
    uint32_t span = shrinker_span_at(s, index);
    uint64_t current = s->best.items[index].value;
    for (uint64_t value = s->bounds[index].simplest; value < MIN(current, FEW_ALTERNATIVES);
         value++) {
        if (try_value(s, index, value))
            return;
        draft_start(s);
        s->draft[index].value = value;
        draft_delete(s, (struct range){index + 1, s->spans[span].end});
        if (shrinker_try(s, span))
            return;
    }
}

static bool try_double(struct shrinker *s, size_t index, double value)
{
    const struct choice *choice = &s->best.items[index];
    return index < s->best.count && choice_form(choice->kind) == FORM_REAL &&
           compare_values(choice->kind, double_bits(value), choice->value) < 0 &&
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
    draft_start(s);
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

void pass_lower_singly(struct shrinker *s)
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
            descend(s, &group);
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
    descend(s, &(struct group){{in_order ? first : second, in_order ? second : first}, 2});
}

/* Keeps their difference. */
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
    draft_start(s);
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
    if (compare_values(choices[first].kind, choices[second].value, choices[first].value) < 0) {
        draft_start(s);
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

/* Swaps two values, or keeps their sum. */
void pass_move_between_pairs(struct shrinker *s)
{
    each_pair(s, move_between);
}
