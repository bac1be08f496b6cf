#include "generators/charset.h"

void charset_add(struct charset *set, uint32_t lo, uint32_t hi)
{
    if (lo > hi || hi > LAST_CHARACTER)
        return;
    APPEND(set->items, set->count, (struct interval){lo, hi});
}

void charset_add_all(struct charset *set, const struct charset *other)
{
    for (size_t i = 0; i < other->count; i++)
        charset_add(set, other->items[i].lo, other->items[i].hi);
}

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const struct interval *)left)->lo, ((const struct interval *)right)->lo);
}

void charset_normalise(struct charset *set, bool is_negated)
{
    if (set->count)
        qsort(set->items, set->count, sizeof *set->items, by_start);
    struct charset normal = {0};
    uint32_t next = 0;
    for (size_t i = 0; i < set->count;) {
        struct interval joined = set->items[i];
        for (; i < set->count && set->items[i].lo <= joined.hi + 1; i++)
            joined.hi = MAX(joined.hi, set->items[i].hi);
        if (!is_negated)
            charset_add(&normal, joined.lo, joined.hi);
        else if (next < joined.lo)
            charset_add(&normal, next, joined.lo - 1);
        next = joined.hi + 1;
    }
    if (is_negated && next <= LAST_CHARACTER)
        charset_add(&normal, next, LAST_CHARACTER);
    charset_free(set);
    *set = normal;
}

uint32_t charset_next(const struct charset *set, uint32_t least)
{
    size_t lo = 0;
    for (size_t hi = set->count; lo < hi;) {
        size_t middle = (lo + hi) / 2;
        if (set->items[middle].hi < least)
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo < set->count ? MAX(set->items[lo].lo, least) : UINT32_MAX;
}

bool charset_has(const struct charset *set, uint32_t character)
{
    return character <= LAST_CHARACTER && charset_next(set, character) == character;
}

void charset_free(struct charset *set)
{
    free(set->items);
    *set = (struct charset){0};
}
