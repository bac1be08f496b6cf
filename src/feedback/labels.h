/* The labels of bd_event and bd_maximize that a campaign has met, and what it has seen of each. It
 * is in shared memory. */
#ifndef BEDIV_FEEDBACK_LABELS_H
#define BEDIV_FEEDBACK_LABELS_H

#include "coverage/event_log.h"
#include "feedback/objectives.h"

enum { LABEL_LIMIT = 64, VALUES_PER_LABEL = 1 << 14 };

struct labels {
    struct user_label {
        _Atomic uint64_t key; /* 0 while it is free */
        _Atomic uint32_t objectives;
        _Atomic bool is_full; /* it had more values than could be kept */
        bool is_maximum;
        char text[EVENT_LABEL_SIZE];
    } items[LABEL_LIMIT];
    _Atomic bool has_too_many, has_full_run; /* labels in all, and pairs in one run */

    /* For each objective that is an event. */
    struct event_count {
        int64_t value;
        _Atomic uint64_t runs;
    } of_objective[OBJECTIVE_LIMIT];
};

/* The event's label, which is added if it is new. NULL if there is no room. */
struct user_label *labels_add(struct labels *self, const struct logged_event *event);

/* One label's figures. */
struct label_summary {
    char text[EVENT_LABEL_SIZE];
    bool is_maximum, is_full;
    double best; /* the highest score of a valid case, or if there is none of any case */
    bool is_best_valid;
    struct value_count {
        int64_t value;
        uint64_t runs;
    } * values; /* on the heap, the commonest first */
    size_t value_count;
};

/* Fails if no label has that number, and then none has a higher one. */
bool labels_summarise(const struct labels *self, const struct objectives *objectives, size_t number,
                      struct label_summary *summary);

#endif
