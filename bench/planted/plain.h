/* Strips a generator of its annotations: every draw becomes a bd_int, a loop draws its count first,
 * and there are no spans. Fresh cases keep their distribution as long as a loop's bounds differ by
 * at most 8 and weights add up to at most 1,025, for both kinds of draw are then uniform. */
#ifndef PLAIN_H
#define PLAIN_H

#include <bediv.h>

static inline size_t plain_weighted(bd_case *c, const unsigned *weights, size_t n)
{
    int total = 0;
    for (size_t i = 0; i < n; i++)
        total += (int)weights[i];
    unsigned ticket = (unsigned)bd_int(c, 0, total - 1);
    size_t chosen = 0;
    while (chosen + 1 < n && ticket >= weights[chosen])
        ticket -= weights[chosen++];
    return chosen;
}

#undef BD_SPAN
#undef BD_REPEAT
#define BD_SPAN(c) (void)(c)
#define BD_REPEAT(c, min, max) for (int rounds = bd_int(c, min, max); rounds > 0; rounds--)
#define bd_maybe(c) (bd_int(c, 0, 1) == 1)
#define bd_weighted plain_weighted

#endif
