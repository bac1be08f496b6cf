#include "base/spelling.h"

#include <string.h>

enum { LONGEST = 40 };

/* The number of letters to insert, delete or replace, where swapping two adjacent letters is one
 * edit too. */
static size_t edit_distance(struct view a, struct view b)
{
    size_t cost[LONGEST + 1][LONGEST + 1];
    a.size = MIN(a.size, LONGEST);
    b.size = MIN(b.size, LONGEST);
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            if (!i || !j) {
                cost[i][j] = i + j;
                continue;
            }
            size_t least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            least = MIN(least, cost[i - 1][j - 1] + (a.data[i - 1] != b.data[j - 1]));
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1])
                least = MIN(least, cost[i - 2][j - 2] + 1);
            cost[i][j] = least;
        }
    }
    return cost[a.size][b.size];
}

struct spelling spelling_start(struct view typed)
{
    return (struct spelling){typed, NULL, SIZE_MAX};
}

/* Distances are doubled, so that a word that was cut short or made longer can rank between one edit
 * and two. */
void spelling_consider(struct spelling *spelling, const char *word)
{
    enum { MIN_PREFIX = 5 };
    size_t shorter = MIN(spelling->typed.size, strlen(word));
    size_t distance = 2 * edit_distance(spelling->typed, view_of(word));
    if (shorter >= MIN_PREFIX && memcmp(spelling->typed.data, word, shorter) == 0)
        distance = MIN(distance, 3);
    if (distance < spelling->distance)
        *spelling = (struct spelling){spelling->typed, word, distance};
}
