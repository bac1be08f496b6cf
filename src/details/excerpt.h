/* The start of what a case gave its subject, as a worker keeps it for the report. */
#ifndef BEDIV_DETAILS_EXCERPT_H
#define BEDIV_DETAILS_EXCERPT_H

#include "case/record.h"

enum { EXCERPT_SIZE = 1024 };

struct excerpt {
    uint64_t whole_size;
    uint32_t size;
    bool is_input; /* and not its arguments, notes or draws */
    bool is_valid;
    char bytes[EXCERPT_SIZE];
};

/* What a case is measured in: the bytes of its input, or if it has none its choices. */
static inline size_t excerpt_measure(const struct record *record)
{
    return record->state->has_input
               ? record->state->input_size
               : (size_t)record->state->choice_count + record->state->byte_count;
}

/* A case that has no input must have kept its notes. */
void excerpt_take(struct excerpt *excerpt, const struct record *record, bool is_valid);

/* As members of a JSON object: its "size", and its "text" or, if that is binary, "hex". */
void excerpt_format(const struct excerpt *excerpt, struct text *out);

#endif
