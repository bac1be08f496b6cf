/* A census as a file, for a later start to go on from. docs/formats.md describes it. */
#ifndef BEDIV_DIVERSITY_COUNTS_FILE_H
#define BEDIV_DIVERSITY_COUNTS_FILE_H

#include "base/error.h"
#include "base/view.h"
#include "coverage/branches.h"
#include "diversity/trace_counts.h"

enum { COUNTS_FILE_VERSION = 1, COUNTS_FILE_MAX_SIZE = INT32_MAX };

/* The census must be held, or have no worker. */
void counts_file_write(const struct trace_counts *counts, const struct branches *branches,
                       uint64_t build, FILE *stream);

/* Whether the file is whole, and counts this very build. The error is the end of a sentence about
 * the file. */
bool counts_file_check(struct view file, uint64_t build, struct error *error);

/* Puts a file into a new census, which is of no use after an error. The objects that the file names
 * need not be here. The error is as above. */
bool counts_file_restore(struct view file, uint64_t build, const struct tally *tally,
                         const struct branches *branches, struct error *error);

/* Reads only the branches and their counts into a new census, whatever build they are of. The error
 * is as above. */
bool counts_file_read_counts(struct view file, const struct tally *tally,
                             const struct branches *branches, struct error *error);

#endif
