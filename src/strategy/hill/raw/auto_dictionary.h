/* A dictionary for havoc that fills itself, like libFuzzer's table of recent compares and its
 * persistent dictionary. It holds the operands that the subject has compared its input with, and
 * the words whose insertion has reached a new branch. */
#ifndef BEDIV_STRATEGY_HILL_RAW_AUTO_DICTIONARY_H
#define BEDIV_STRATEGY_HILL_RAW_AUTO_DICTIONARY_H

#include "base/rng.h"
#include "base/view.h"
#include "coverage/cmp_log.h"

enum { AUTO_DICTIONARY_WORDS = 1024, AUTO_DICTIONARY_HASHES = 1 << 16 };

/* When a list is full, a new word replaces a random one. */
struct word_list {
    size_t count;
    struct word_entry {
        uint8_t size;
        char bytes[CMP_LOG_TEXT_SIZE];
    } items[AUTO_DICTIONARY_WORDS];
};

struct auto_dictionary {
    struct word_list operands, useful;
    bool seen[AUTO_DICTIONARY_HASHES]; /* by hash: the operands that have been added already */
};

/* Adds the operands that were logged in a run on `input`. */
void auto_dictionary_add_operands(struct auto_dictionary *self, const struct cmp_log *cmp_log,
                                  struct view input, struct rng *rng);
void auto_dictionary_add_useful(struct auto_dictionary *self, struct view word, struct rng *rng);

/* Returns a random word, which is empty if there is none. */
struct view auto_dictionary_pick(const struct auto_dictionary *self, struct rng *rng);

#endif
