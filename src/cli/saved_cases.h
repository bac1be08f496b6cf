/* Tells what became of the kept failures, the corpus and the seeds. */
#ifndef BEDIV_CLI_SAVED_CASES_H
#define BEDIV_CLI_SAVED_CASES_H

#include "campaign/snapshot.h"

/* A line on a kept failure that has been checked, or nothing if it still fails. */
void saved_cases_format_regression(const struct regression *kept, struct text *out);

/* A line on how many of the corpus's cases still make their inputs, if it has any. */
void saved_cases_format_corpus(const struct snapshot *snapshot, struct text *out);

/* Whether all of them have run, and do. */
bool saved_cases_corpus_is_intact(const struct snapshot *snapshot);

/* A line on what became of the files of --seeds, if there are any. */
void saved_cases_format_seeds(const struct snapshot *snapshot, struct text *out);

/* A line for each seed or committed case that has failed. */
void saved_cases_format_failed(const struct snapshot *snapshot, struct text *out);

/* Names the user's cases that the subject rejects, or that make other inputs now. */
void saved_cases_warn(const struct snapshot *snapshot);

/* An error for each that could not be judged. */
void saved_cases_print_unjudged(const struct snapshot *snapshot);

#endif
