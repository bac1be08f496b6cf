/* Hints from comparisons. Where one operand of a comparison is found among a case's choices, the
 * other is likely to take the other branch if it is put there. */
#ifndef BEDIV_STRATEGY_HILL_INPUT_TO_STATE_H
#define BEDIV_STRATEGY_HILL_INPUT_TO_STATE_H

#include "coverage/cmp_log.h"
#include "strategy/hill/edit_replay.h"

enum { HINTS_LIMIT = 96, HINTS_PARTS = 4, HINTS_CELLS = 1 << 14, HINTS_TRIED = 1 << 16 };

/* It is scratch, but for `tried`. */
struct hints {
    struct hint {
        uint32_t choices[HINTS_PARTS]; /* these get the values, or the bytes if they are text */
        uint64_t values[HINTS_PARTS];
        uint32_t choice_count;
        uint32_t cell, size; /* or else these cells get the bytes */
        uint8_t new_size;
        char bytes[CMP_LOG_TEXT_SIZE];
    } items[HINTS_LIMIT];
    size_t count, next;

    /* The case's values as one row of bytes: its text, and its integers from the low end. */
    struct cell {
        uint32_t choice, offset;
    } cells[HINTS_CELLS];
    char row[HINTS_CELLS];
    size_t cell_count;

    char texts[2 * HINTS_CELLS]; /* for the current case's edits */
    uint8_t *tried;              /* how often each site has had each operand hinted, by a hash */
};

struct hints *hints_create(struct shared *shared);

/* `limits` are those of the parent's choices, and must stay until the hints are used up. Returns
 * the cost of the search, in hits. */
size_t hints_gather(struct hints *hints, const struct cmp_log *cmp_log,
                    const struct specimen *parent, const struct limits *limits, struct rng *rng);

/* Gives the next hint to a player that has started on that parent. */
void hints_apply_next(struct hints *hints, struct player *player);

#endif
