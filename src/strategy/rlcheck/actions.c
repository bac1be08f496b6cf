#include "strategy/rlcheck/actions.h"

#include "case/stream.h"

#include <math.h>

static uint32_t bits_in(uint64_t number)
{
    return number ? 64 - (uint32_t)__builtin_clzll(number) : 0;
}

static uint32_t bin_of_part(double part)
{
    return part > 0 ? (uint32_t)MIN(part * ACTION_BINS, ACTION_BINS - 1) : 0;
}

/* Where small numbers are favoured, a bin is a side and an order of magnitude. */
static uint32_t bin_of_magnitude(bool is_below, uint32_t bits)
{
    uint32_t order = bits < 8 ? bits / 2 : MIN(bits_in(bits), ACTION_BINS / 2 - 1);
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

uint32_t actions_bin_of(const struct actions *actions, uint64_t answer)
{
    const struct domain *domain = actions->domain;
    uint64_t offset = answer - domain->lo;
    uint64_t range = domain->hi - domain->lo;
    if (choice_form(domain->kind) == FORM_TEXT)
        return (uint32_t)MIN(offset < 8 ? offset : 4 + bits_in(offset), ACTION_BINS - 1);
    if (choice_form(domain->kind) == FORM_REAL)
        return bin_of_double(domain, double_from_bits(answer));
    if (!actions_are_of_integer(domain) || range <= UNIFORM_INTEGER_SPREAD)
        return bin_of_part((double)offset / ((double)range + 1));
    uint64_t simplest = domain_simplest(domain) - domain->lo;
    return bin_of_magnitude(offset < simplest,
                            bits_in(offset < simplest ? simplest - offset : offset - simplest));
}
