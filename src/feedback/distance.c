#include "feedback/distance.h"

#include "base/rng.h"
#include "case/choice.h"
#include "coverage/event_log.h"
#include "inference/encoding.h"

#include <math.h>
#include <stdlib.h>

enum { STEPS_FOR_MISSING_BYTE = 256 };

uint64_t distance_key_of_numbers(const struct number_pair *pair)
{
    return rng_mix(rng_mix(pair->site) + (pair->is_a_constant ? pair->a : 0));
}

uint64_t distance_key_of_texts(const struct text_pair *pair)
{
    return rng_mix(rng_mix(pair->site));
}

uint64_t distance_key_of_depth(uint32_t site)
{
    return rng_mix(~(uint64_t)site);
}

double distance_real(const struct number_pair *pair, uint64_t operand)
{
    float single = 0;
    memcpy(&single, &(uint32_t){(uint32_t)operand}, sizeof single);
    return pair->width == sizeof single ? single : double_from_bits(operand);
}

static size_t width_of(const struct number_pair *pair)
{
    return MIN(MAX(pair->width, 1U), sizeof pair->a);
}

/* An unsigned integer in the order that the comparison uses. */
static uint64_t rank_of(const struct number_pair *pair, uint64_t operand)
{
    if (pair->is_real)
        return event_rank_of(distance_real(pair, operand));
    return pair->relation >= RELATION_LESS
               ? sign_extend(operand, width_of(pair)) ^ UINT64_C(1) << 63
               : operand;
}

long double distance_difference(const struct number_pair *pair)
{
    if (pair->is_real)
        return (long double)distance_real(pair, pair->a) - distance_real(pair, pair->b);
    if (pair->relation < RELATION_LESS)
        return (long double)(int64_t)sign_extend(pair->a - pair->b, width_of(pair));
    return (long double)rank_of(pair, pair->a) - (long double)rank_of(pair, pair->b);
}

struct distance distance_of_numbers(const struct number_pair *pair)
{
    uint64_t a = rank_of(pair, pair->a);
    uint64_t b = rank_of(pair, pair->b);
    uint64_t gap = a > b ? a - b : b - a;
    /* A compiler tests a range by a subtraction that wraps round. */
    if (!pair->is_real && pair->relation < RELATION_LESS)
        gap = MIN(gap, truncate_to(0 - gap, width_of(pair)));
    if (pair->relation <= RELATION_EQUAL)
        return (struct distance){!gap, gap};
    bool holds_if_equal =
        pair->relation == RELATION_AT_MOST || pair->relation == RELATION_NO_GREATER;
    bool holds = b < a || (holds_if_equal && b == a);
    return (struct distance){holds, gap + (holds == holds_if_equal && gap < UINT64_MAX)};
}

struct distance distance_of_texts(const struct text_pair *pair)
{
    size_t common = MIN(MIN(pair->sizes[0], pair->sizes[1]), CMP_LOG_TEXT_SIZE);
    uint64_t steps = STEPS_FOR_MISSING_BYTE * (uint64_t)abs(pair->sizes[0] - pair->sizes[1]);
    for (size_t i = 0; i < common; i++)
        steps += (uint64_t)abs((uint8_t)pair->bytes[0][i] - (uint8_t)pair->bytes[1][i]);
    return (struct distance){!steps, steps};
}
