#include "strategy/rlcheck/actions.h"

#include "case/stream.h"

#include <math.h>

enum { NARROW_INTEGERS = 64, BINS = 16 };

static bool is_integer(const struct domain *domain)
{
    return domain->kind == CHOICE_INT || domain->kind == CHOICE_UINT;
}

struct actions actions_of(const struct domain *domain)
{
    uint64_t range = domain->hi - domain->lo;
    if (choice_form(domain->kind) <= FORM_SIGNED &&
        range < (is_integer(domain) ? NARROW_INTEGERS : ACTIONS_LIMIT))
        return (struct actions){domain, (uint32_t)range + 1, true};
    return (struct actions){domain, BINS, false};
}

static uint32_t bits_in(uint64_t number)
{
    return number ? 64 - (uint32_t)__builtin_clzll(number) : 0;
}

static uint32_t bin_of_part(double part)
{
    return part > 0 ? (uint32_t)MIN(part * BINS, BINS - 1) : 0;
}

/* Where small numbers are favoured, a bin is a side and an order of magnitude. */
static uint32_t bin_of_magnitude(bool is_below, uint32_t bits)
{
    uint32_t order = bits < 8 ? bits / 2 : MIN(bits_in(bits), BINS / 2 - 1);
    return 2 * order + is_below;
}

static uint32_t bin_of_double(const struct domain *domain, double value)
{
    double lo = double_from_bits(domain->lo);
    double width = double_from_bits(domain->hi) - lo;
    if (isfinite(width))
        return bin_of_part((value - lo) / width);
    return bin_of_magnitude(value < 0, fabs(value) < 0x1p63 ? bits_in((uint64_t)fabs(value)) : 64);
}

uint32_t actions_classify(const struct actions *actions, uint64_t answer)
{
    const struct domain *domain = actions->domain;
    uint64_t offset = answer - domain->lo;
    uint64_t range = domain->hi - domain->lo;
    if (actions->are_values)
        return (uint32_t)offset;
    if (choice_form(domain->kind) == FORM_TEXT)
        return (uint32_t)MIN(offset < 8 ? offset : 4 + bits_in(offset), BINS - 1);
    if (choice_form(domain->kind) == FORM_REAL)
        return bin_of_double(domain, double_from_bits(answer));
    if (!is_integer(domain) || range <= UNIFORM_INTEGER_SPREAD)
        return bin_of_part((double)offset / ((double)range + 1));
    uint64_t simplest = domain_simplest(domain) - domain->lo;
    return bin_of_magnitude(offset < simplest,
                            bits_in(offset < simplest ? simplest - offset : offset - simplest));
}
