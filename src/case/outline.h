/* A case's outline is what a case file keeps besides the choices, so that they can be lined up with
 * the draws of an edited generator (aligner.h): each draw's bounds, the spans, and the text of each
 * sentence that a grammar made. */
#ifndef BEDIV_CASE_OUTLINE_H
#define BEDIV_CASE_OUTLINE_H

#include "case/choice.h"

/* Spans are numbered from 1 in the order that they open, so a parent comes before its children. */
struct span {
    uint64_t origin;
    uint32_t first, end; /* its choices; a span without any is not kept */
    uint32_t parent;     /* 0 at the top */
};

/* The spans of a case, which are items[1] to items[count]. */
struct spans {
    const struct span *items;
    size_t count;
};

/* A domain's `lo` and `hi`. */
struct draw_range {
    uint64_t lo, hi;
};

#define RANGE_UNKNOWN ((struct draw_range){1, 0})

struct sentence {
    uint32_t first, end;   /* its choices */
    uint32_t offset, size; /* of its text, in the outline's */
    uint64_t stamp;        /* a hash of the text and the grammar, for which those choices hold */
};

/* It does not own its parts. The zero value says nothing of a case. */
struct outline {
    const struct draw_range *ranges; /* one for each choice, or NULL */
    struct spans spans;
    const struct sentence *sentences;
    size_t sentence_count;
    struct view text;
};

/* Whether a draw of this kind states bounds. */
bool outline_has_range(enum choice_kind kind);

struct draw_range outline_range(const struct outline *outline, size_t index);

static inline bool range_is_known(struct draw_range range)
{
    return range.lo != RANGE_UNKNOWN.lo || range.hi != RANGE_UNKNOWN.hi;
}

/* It stays within the outline's text, whatever a worker has done to the memory. */
struct view outline_sentence_text(const struct outline *outline, const struct sentence *sentence);

/* Whether a span is one round of a loop, which starts with the choice to go on. */
bool outline_is_round(const struct outline *outline, const struct choices *choices, size_t number);

/* An outline as one block with no pointers, aligned for a range. `count` is that of the choices. A
 * block that is not sound unpacks as the zero value. */
size_t outline_packed_size(const struct outline *outline, size_t count);
void outline_pack(const struct outline *outline, size_t count, void *block);
struct outline outline_unpack(const void *block, size_t size, size_t count);

#endif
