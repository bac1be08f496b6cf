/* A decision is the inverter's answer to one draw. A text is given by its place in the file, as all
 * that a generator writes must stand there. */
#ifndef BEDIV_INVERSION_DECISION_H
#define BEDIV_INVERSION_DECISION_H

#include "case/domain.h"

/* How a generator has written a text's characters. NO_TEXT stands for its simplest text, which need
 * not be in the file. */
enum escaping {
    ESCAPING_NONE,
    ESCAPING_BACKSLASH,
    ESCAPING_DOUBLED_QUOTE,
    ESCAPING_ENTITY,
    ESCAPING_PERCENT,
    ESCAPING_HEX,
    NO_TEXT
};

struct answer {
    uint64_t value; /* a number as in a choice, or where a text starts in the file */
    uint32_t size;  /* of a text in the file */
    enum escaping escaping;
};

static inline bool answer_equals(struct answer one, struct answer other)
{
    return one.value == other.value && one.size == other.size && one.escaping == other.escaping;
}

struct decision {
    struct answer answer;
    uint32_t call, site; /* hashes of the call, and of that with its bounds */
    uint64_t prefix;     /* a hash of the decisions before it */
    uint32_t offset;     /* how much had been written */
    uint32_t depth;      /* of the stack */
    uint32_t rank;       /* of its answer among the options, which may be past them */
    uint16_t options;    /* how many answers can be listed without a mismatch to go by */
    bool has_repairs;    /* a mismatch can suggest others */
    bool is_integer, is_text;
    bool is_wildcard; /* it could be almost any text */
};

/* Where a run's output first differs from the file, and what it has from there on. */
struct mismatch {
    size_t at, size;
    char written[32];
};

/* What a mismatch suggests for one decision, the likeliest first. */
enum { MOST_REPAIRS = 64 };

struct repairs {
    struct answer current;
    struct answer items[MOST_REPAIRS];
    size_t count;
};

static inline void repairs_add(struct repairs *repairs, struct answer answer)
{
    bool is_new = repairs->count < MOST_REPAIRS && !answer_equals(answer, repairs->current);
    for (size_t i = 0; is_new && i < repairs->count; i++)
        is_new = !answer_equals(answer, repairs->items[i]);
    if (is_new)
        repairs->items[repairs->count++] = answer;
}

#endif
