#include "statistics.h"

#include "base/memory.h"

#include <math.h>

#define CONFIDENCE 0.95

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

struct sample sample_of(double *values, size_t count)
{
    struct sample sample = {values};
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[sample.count++] = values[i];
    qsort(values, sample.count, sizeof *values, by_value);
    return sample;
}

static double log_choose(size_t n, size_t k)
{
    return lgamma((double)n + 1) - lgamma((double)k + 1) - lgamma((double)(n - k) + 1);
}

/* Each value falls below the true median with probability 1/2, so the number that do is binomial.
 * An interval that skips k values at each end misses the median only if at most k fall on one side,
 * which has twice the probability of that binomial tail. So k grows while that stays within 5%. */
struct middle sample_middle(const struct sample *sample)
{
    size_t n = sample->count;
    const double *values = sample->values;
    if (!n)
        return (struct middle){NAN, NAN, NAN, NAN};
    size_t skipped = 0;
    double tail = exp2(-(double)n);
    for (; skipped + 1 < n / 2; skipped++) {
        double wider = tail + exp(log_choose(n, skipped + 1) - (double)n * M_LN2);
        if (1 - 2 * wider < CONFIDENCE)
            break;
        tail = wider;
    }
    return (struct middle){(values[(n - 1) / 2] + values[n / 2]) / 2, values[skipped],
                           values[n - 1 - skipped], 1 - 2 * tail};
}

/* The ranks of both samples together. Tied values share their mean rank, and all ranks are doubled
 * to keep that whole. */
struct ranking {
    size_t *ranks;
    size_t count, first_count, first_sum;
    double ties; /* the sum of t^3 - t over the groups of equal values */
};

static struct ranking rank(const struct sample *first, const struct sample *second)
{
    struct ranking ranking = {memory_zeroed(first->count + second->count, sizeof(size_t)), 0,
                              first->count};
    for (size_t i = 0, j = 0; i < first->count || j < second->count;) {
        double value = fmin(i < first->count ? first->values[i] : NAN,
                            j < second->count ? second->values[j] : NAN);
        size_t i_before = i;
        while (i < first->count && first->values[i] == value)
            i++;
        while (j < second->count && second->values[j] == value)
            j++;
        size_t shared = ranking.count + 1 + i + j;
        double tied = (double)(i + j - ranking.count);
        ranking.first_sum += (i - i_before) * shared;
        ranking.ties += tied * tied * tied - tied;
        while (ranking.count < i + j)
            ranking.ranks[ranking.count++] = shared;
    }
    return ranking;
}

/* If both samples come from one distribution, every subset of the ranks is equally likely to be the
 * first sample's. So p is twice the smaller of two shares: of the subsets whose sum is at most the
 * one seen, and of those whose sum is at least that. They are counted by dynamic programming, one
 * rank at a time: ways[taken][sum] is the number of subsets of that size and sum. It uses the
 * actual ranks, so it is exact with ties too. */
static double exact_p(const struct ranking *ranking)
{
    size_t sums = ranking->count * (ranking->count + 1) + 1;
    AUTO_FREE double *ways = memory_zeroed((ranking->first_count + 1) * sums, sizeof *ways);
    ways[0] = 1;
    for (size_t i = 0, most = 0; i < ranking->count; most += ranking->ranks[i++])
        for (size_t taken = MIN(i + 1, ranking->first_count); taken; taken--)
            for (size_t sum = 0; sum <= most; sum++)
                ways[taken * sums + sum + ranking->ranks[i]] += ways[(taken - 1) * sums + sum];
    double tails[2] = {0};
    const double *full = ways + ranking->first_count * sums;
    for (size_t sum = 0; sum < sums; sum++)
        if (sum != ranking->first_sum)
            tails[sum > ranking->first_sum] += full[sum];
    double equal = full[ranking->first_sum];
    return 2 * (MIN(tails[0], tails[1]) + equal) / (tails[0] + tails[1] + equal);
}

/* For large samples U is nearly normal. This has the usual corrections for ties and for
 * continuity. */
static double normal_p(const struct ranking *ranking, double u, double pairs)
{
    double n = (double)ranking->count;
    double variance = pairs / 12 * (n + 1 - ranking->ties / (n * (n - 1)));
    return variance > 0 ? erfc((fabs(u - pairs / 2) - 0.5) / sqrt(2 * variance)) : 1;
}

struct contrast sample_contrast(const struct sample *first, const struct sample *second)
{
    struct ranking ranking = rank(first, second);
    double pairs = (double)first->count * (double)second->count;
    double u = (double)(ranking.first_sum - first->count * (first->count + 1)) / 2;
    bool is_exact = ranking.count <= STATISTICS_EXACT_LIMIT;
    double p = is_exact ? exact_p(&ranking) : normal_p(&ranking, u, pairs);
    free(ranking.ranks);
    return (struct contrast){u, u / pairs, MIN(p, 1), is_exact};
}

bool statistics_suffice(size_t first, size_t second)
{
    return 2 / exp(log_choose(first + second, first)) < STATISTICS_ALPHA;
}
