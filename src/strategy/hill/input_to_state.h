/* Input-to-state substitution, as in RedQueen and AFL++'s CmpLog, but on choices.
 *
 * Values often reach a comparison unchanged. So if one operand of a logged comparison is found
 * among a case's choices, putting the other operand there is likely to take the other branch. That
 * passes magic numbers and keywords without a dictionary or taint tracking. An operand is sought as
 * one choice, as several that hold its parts, and as a run of bytes in the case's flattened values.
 * Each match gives a substitution, which is tried as one child. A false match only wastes a run. */
#ifndef BEDIV_STRATEGY_HILL_INPUT_TO_STATE_H
#define BEDIV_STRATEGY_HILL_INPUT_TO_STATE_H

#include "coverage/cmp_log.h"
#include "strategy/hill/edit_replay.h"

enum { I2S_MAX_ITEMS = 96, I2S_MAX_PARTS = 4, I2S_MAX_BYTES = 1 << 14, I2S_TRIED = 1 << 16 };

/* This is private memory, except for what `tried` points to. */
struct input_to_state {
    struct substitution {
        uint32_t choices[I2S_MAX_PARTS]; /* these get the values, or the bytes if they are text */
        uint64_t values[I2S_MAX_PARTS];
        uint32_t choice_count;
        uint32_t start, size; /* or else this range of `flat` gets the bytes */
        uint8_t new_size;
        char bytes[CMP_LOG_TEXT_SIZE];
    } items[I2S_MAX_ITEMS];
    size_t count, next;

    /* The case's values flattened into bytes: its texts, and its integers in little-endian order.
     * `owners` says where each byte came from. */
    struct byte_owner {
        uint32_t choice, offset;
    } owners[I2S_MAX_BYTES];
    char flat[I2S_MAX_BYTES];
    size_t flat_size;

    char texts[2 * I2S_MAX_BYTES]; /* for the current case's edits */
    uint8_t *tried; /* by hash: how often each operand has been tried for each site */
};

struct input_to_state *input_to_state_create(struct shared *shared);

/* Finds the substitutions for a parent. `limits` are the bounds of its choices, and must not change
 * until the substitutions are used up. Returns the cost of the search, in hits. */
size_t input_to_state_find(struct input_to_state *i2s, const struct cmp_log *cmp_log,
                           const struct case_tree *parent, const struct limits *limits,
                           struct rng *rng);

/* Adds the next substitution's edits to a replay that has started on that parent. */
void input_to_state_apply_next(struct input_to_state *i2s, struct edit_replay *replay);

#endif
