/* An edit that puts a wanted operand into a case, and the list of those that one case has. */
#ifndef BEDIV_STRATEGY_HILL_STAGES_OPERANDS_SUBSTITUTION_H
#define BEDIV_STRATEGY_HILL_STAGES_OPERANDS_SUBSTITUTION_H

#include "strategy/hill/stages/flat_case.h"

enum { MAX_SUBSTITUTIONS = 256, MAX_PARTS = 4, OPERANDS_REMEMBERED = 1 << 16 };

struct substitution {
    uint32_t choices[MAX_PARTS]; /* these get the values, or the bytes if they are text */
    uint64_t values[MAX_PARTS];
    uint32_t choice_count;
    struct byte_range range; /* or else this gets the bytes */
    uint32_t growth;         /* or this many more */
    uint8_t size;
    char bytes[2 * CMP_LOG_TEXT_SIZE];
};

/* This is private memory, except for what the first two point to. */
struct operands {
    struct objectives *objectives;
    uint8_t *tried; /* by hash: how often each operand has been tried for each site */
    struct substitution items[MAX_SUBSTITUTIONS];
    size_t count;

    struct written_number {
        struct number_place place;
        uint64_t value;
    } numbers[FLAT_MAX_BYTES / 8]; /* those that the case has in digits */
    size_t number_count;
    uint16_t twin_pairs[1 << 14]; /* by hash: the index of a pair in the twin's log, plus 1 */
};

void substitution_apply(const struct substitution *self, const struct flat_case *parent,
                        struct child *child);

#endif
