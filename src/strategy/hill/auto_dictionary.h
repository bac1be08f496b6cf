/* The words that `hill` has learnt for raw bytes: operands that the subject compared its input
 * with, and words that have brought new coverage. */
#ifndef BEDIV_STRATEGY_HILL_AUTO_DICTIONARY_H
#define BEDIV_STRATEGY_HILL_AUTO_DICTIONARY_H

#include "base/rng.h"
#include "base/view.h"
#include "coverage/cmp_log.h"

enum { LEXICON_LIMIT = 1024, LEXICON_SEEN = 1 << 16 };

struct glossary {
    size_t count;
    struct gloss {
        uint8_t size;
        char bytes[CMP_LOG_TEXT_SIZE];
    } items[LEXICON_LIMIT];
};

struct lexicon {
    struct glossary heard, proven;
    bool seen[LEXICON_SEEN]; /* by a hash */
};

/* Takes in the operands of a run on `input`. */
void lexicon_hear(struct lexicon *lexicon, const struct cmp_log *cmp_log, struct view input,
                  struct rng *rng);
void lexicon_prove(struct lexicon *lexicon, struct view word, struct rng *rng);

/* Empty if there is none. */
struct view lexicon_pick(const struct lexicon *lexicon, struct rng *rng);

#endif
