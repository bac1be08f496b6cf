/* For each branch, the smallest kept or saved case that reaches it. All workers share the examples,
 * with no locks. At worst, a race leaves a branch with a larger one than it could have. */
#ifndef BEDIV_DETAILS_EXAMPLES_H
#define BEDIV_DETAILS_EXAMPLES_H

#include "coverage/branches.h"
#include "details/excerpt.h"
#include "diversity/trace_counts.h"

/* A handle. */
struct examples {
    struct append_log cases;
    struct smallest {
        uint32_t size, number; /* the size plus 1, or 0 for none */
    } * of_branch;
};

struct examples examples_create(struct shared *shared);

bool examples_would_take(const struct examples *self, const struct trace *trace, size_t size);

/* The record is as for excerpt_take. */
void examples_add(const struct examples *self, const struct trace *trace,
                  const struct record *record, const char *property, bool is_valid);

/* Those of the branches with fewer than `most_traces`, the rarest first, as a JSON array. */
void examples_format(const struct examples *self, const struct branches *branches,
                     const struct trace_counts *counts, double most_traces, struct text *out);

#endif
