/* Replaces one stretch of a text, for a language's `mutate` or `simplify`. */
#ifndef BEDIV_GENERATORS_REGEX_EDITOR_H
#define BEDIV_GENERATORS_REGEX_EDITOR_H

#include "case/domain.h"

/* In bytes. */
struct stretch {
    size_t from, to;
};

struct editor {
    struct view text;
    struct text piece; /* what is to replace a stretch */
    struct text result;
    size_t offers_to_skip;
};

/* There is one editor, which keeps its memory, so that an ordinary case calls no malloc. */
struct editor *editor_begin(struct view text, size_t offers_to_skip);

/* Makes the result from the text, with the piece in place of the stretch. It uses up the piece. */
void editor_replace(struct editor *editor, struct stretch stretch);

/* Uses up the piece too. One that would make the text simpler is an offer. This makes the result
 * from the first offer that is not to be skipped, and then returns true. */
bool editor_offer(struct editor *editor, struct stretch stretch);

static inline struct view editor_view(const struct editor *editor, struct stretch stretch)
{
    return (struct view){editor->text.data + stretch.from, stretch.to - stretch.from};
}

#endif
