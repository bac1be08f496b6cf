/* Saves trace counts to the file `census` and reads them back, so that a later session can go on
 * from them. docs/formats.md describes the format. */
#ifndef BEDIV_DIVERSITY_COUNTS_FILE_H
#define BEDIV_DIVERSITY_COUNTS_FILE_H

#include "base/error.h"
#include "base/view.h"
#include "diversity/saved_coverage.h"

enum { COUNTS_FILE_VERSION = 2, COUNTS_FILE_MAX_SIZE = INT32_MAX };

/* The counts must be held (trace_counts_hold), or have no worker. */
void counts_file_write(const struct trace_counts *counts, const struct branches *branches,
                       const struct saved_coverage *saved, uint64_t build, FILE *stream);

/* Whether the file is undamaged, and is of this build. The error is the end of a sentence about the
 * file. */
bool counts_file_check(struct view file, uint64_t build, struct error *error);

/* Whether it is sound and of that build, whatever has become of its objects' files. */
bool counts_file_is_of(struct view file, uint64_t build);

/* Reads a file into newly created counts, which are of no use after an error. The objects that the
 * file names need not be loaded. The error is as above. */
bool counts_file_restore(struct view file, uint64_t build, const struct tally *tally,
                         const struct branches *branches, struct error *error);

/* The same for only the branches and their c(b), whatever build they are of. */
bool counts_file_read_counts(struct view file, const struct tally *tally,
                             const struct branches *branches, struct error *error);

/* Adds the branches that only saved cases have reached, from a file that has been read in one of
 * those ways, or merged, into `branches`. */
void counts_file_add_saved(struct view file, const struct branches *branches,
                           const struct saved_coverage *saved);

#endif
