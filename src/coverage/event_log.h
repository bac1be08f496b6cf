/* What one run has told bd_event and bd_maximize. Like the comparison log it is global, as any
 * thread of the subject may add to it, and so may a forked child or a whole program. */
#ifndef BEDIV_COVERAGE_EVENT_LOG_H
#define BEDIV_COVERAGE_EVENT_LOG_H

#include "base/view.h"

enum { EVENT_LOG_ITEMS = 1024, EVENT_LABEL_SIZE = 64 };

struct event_log {
    _Atomic size_t count;                        /* it may pass the limit */
    _Atomic uint16_t slots[2 * EVENT_LOG_ITEMS]; /* by key: an item's index plus 1, or 0 */
    struct logged_event {
        uint64_t key;           /* of the label, and of an event's value */
        _Atomic uint64_t value; /* an event's, or the rank of the highest score, or 0 for NaN */
        uint16_t slot;
        bool is_maximum;
        char label[EVENT_LABEL_SIZE];
    } items[EVENT_LOG_ITEMS];
};

/* The log of this process. While it is NULL, as outside a worker, the calls record nothing. */
extern struct event_log *event_log;

/* The label is shorter than EVENT_LABEL_SIZE. */
void event_log_add(struct view label, bool is_maximum, uint64_t value);
void event_log_clear(struct event_log *log);

/* A score's rank is an integer in the same order, and is never 0. */
uint64_t event_rank_of(double score);
double event_score_of(uint64_t rank);

#endif
