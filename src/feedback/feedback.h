/* Feedback judges what a run has shown, and lists the *features* that it is the first or the best
 * to have. Each kind reads one observation:
 *
 *     branches      the trace           a feature is a branch's bucket (coverage/seen.h)
 *     events        the event log       ... a pair of bd_event, or a label of bd_maximize
 *     comparisons   the comparison log  ... the distance at a site, or the depth of a recursion
 *
 * A feature is 32 bits, whatever its kind. The corpus, the shards and `hill` go by those alone: a
 * case is kept for its features, and is dropped once later cases have taken them all over. Only
 * branches are counted in B(q).
 *
 * To add a kind, give it an objective_kind and a function in feedback.c that offers its signals. */
#ifndef BEDIV_FEEDBACK_FEEDBACK_H
#define BEDIV_FEEDBACK_FEEDBACK_H

#include "coverage/cmp_log.h"
#include "coverage/seen.h"
#include "feedback/labels.h"

/* Of a comparison that has had only one outcome. */
struct last_operands {
    bool is_set, are_texts, have_varied;
    union {
        struct number_pair numbers;
        struct text_pair texts;
    };
};

/* A handle. */
struct feedback {
    struct seen_coverage *seen_coverage;
    struct objectives *objectives;
    struct labels *labels;
    struct last_operands *operands; /* for each objective */
};

/* What was seen of one run. Each part is NULL if there is nothing to judge. */
struct evidence {
    const struct trace *trace;
    const struct event_log *events;
    const struct cmp_log *comparisons;
    bool is_valid;
    bool is_run; /* and no seed, so its events are counted */
};

struct features {
    const uint32_t *hits;
    uint32_t count;
    bool is_valid;
};

/* What one run added. */
struct novelty {
    struct new_coverage coverage;
    bool event, maximum;      /* it has set the record of such an objective */
    struct features features; /* those of branches come first */
    uint32_t comparisons;     /* how many features of these follow that count */
};

enum { FEATURES_PER_RUN = BRANCH_LIMIT + OBJECTIVE_LIMIT };

struct feedback feedback_create(struct shared *shared);

/* `room` is for the features. */
struct novelty feedback_judge(const struct feedback *self, const struct evidence *run,
                              uint32_t *room);

#endif
