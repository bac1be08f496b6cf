/* The source that replays a saved case for a generator that may have been edited since. It gives
 * each draw the saved choice that is its own, as far as it can tell in one pass:
 *
 *     - A span takes the next saved span, and what it leaves of that is skipped. So an edit never
 *       shifts the choices outside its own span.
 *     - A draw takes the next saved choice if that is of its kind. If the one after has just its
 *       domain, it skips to that, and it goes back for one that has been skipped. Otherwise it is
 *       new, and gets the simplest value.
 *
 * Those guesses can be wrong, so a *plan* can overrule them, and lineup.h searches for the best
 * plan. A plan names draws by keys, which hold throughout one process: one rule then serves all the
 * rounds of a loop, all the levels of a recursion, and all the cases of a corpus. */
#ifndef BEDIV_LINEUP_ALIGNER_H
#define BEDIV_LINEUP_ALIGNER_H

#include "case/case.h"
#include "case/casefile.h"
#include "case/replay.h"

enum move {
    MOVE_NEW,     /* the draw is new */
    MOVE_HIGHEST, /* it is new, and gets its highest value */
    MOVE_TAKE,    /* it takes the next choice, whatever that is */
    MOVE_SHIFT,   /* it takes a number, moved as far as its upper bound has */
    MOVE_WRAP,    /* it starts a new loop, whose one round has the draws that were there before */
    MOVE_BACK,    /* it takes a choice that has been skipped */

    /* After these the aligner still guesses. */
    MOVE_SKIP,             /* the saved choice, span or loop before its own has been dropped */
    MOVE_SKIP_BEFORE_SPAN, /* the same, before the span that it opens */
    MOVE_NEW_SPAN,         /* that span is new, with all that is in it */
    MOVE_GUESS
};

enum { PLAN_MAX_RULES = 8, ALIGNER_SLOTS = 512 };

struct lineup_plan {
    bool ignores_spans;
    size_t count;
    struct plan_rule {
        uint64_t key;
        enum move move;
    } rules[PLAN_MAX_RULES]; /* of those that name a draw, the last holds */
};

/* The draws that have one key. */
struct draw_class {
    uint64_t key;
    uint32_t first, count; /* the index of the first of them */
    unsigned moves;        /* a bit for each that is worth trying */
};

/* How a run went. */
struct alignment {
    size_t lost;     /* saved choices that were skipped, or did not fit their draw */
    size_t added;    /* new draws, before the saved choices ran out */
    size_t trailing; /* and after, as when a failure no longer ends the case */
    size_t altered;  /* draws that took a choice of another kind, or with other bounds */
    size_t moved;    /* draws that went back for their choices */
    size_t lost_after_input;
    bool lacks_sentence;  /* a saved one was not made as its text says */
    uint32_t first_doubt; /* the index of the draw at which any of those was first seen */
    struct draw_class classes[ALIGNER_SLOTS]; /* a hash table */
    size_t class_count;
};

struct aligner {
    struct source source;
    struct sentence_source sentences;
    const struct casefile *saved;
    struct lineup_plan plan;
    struct alignment result;
    bool replaces_allocation; /* if the caller sets these, that one fails, and not the saved one */
    int64_t allocation;

    size_t next, next_span, next_sentence; /* in the saved case */
    struct scope *scope;                   /* the innermost, in the case's memory */
    const struct sentence *changed;        /* the current sentence, if its choices do not hold */
    struct view changed_text;
    struct replay parsed; /* answers its draws, if it has parsed */
    bool is_in_parsed, is_in_sentence;
};

/* Prepares the case's next run, whose source must be `self->source` or pass on its answers. */
void aligner_start(struct aligner *self, bd_case *c, const struct casefile *saved,
                   const struct lineup_plan *plan);

/* After that run: completes the result. */
void aligner_finish(struct aligner *self);

#endif
