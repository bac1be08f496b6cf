/* A census as a file, for a later start to go on from. docs/formats.md describes it. */
#ifndef BEDIV_ARCHIVE_H
#define BEDIV_ARCHIVE_H

#include "base/lines.h"
#include "coverage/branches.h"
#include "diversity/census.h"

enum { ARCHIVE_VERSION = 1, ARCHIVE_MAX_SIZE = INT32_MAX };

/* The census must be held, or have no worker. */
void archive_write(const struct census *census, const struct branches *branches, uint64_t build,
                   FILE *stream);

/* Whether the file is whole, and counts this very build. The error is the end of a sentence about
 * the file. */
bool archive_check(struct view file, uint64_t build, struct error *error);

/* Puts a file into a new census, which is of no use after an error. The objects that the file names
 * need not be here. The error is as above. */
bool archive_restore(struct view file, uint64_t build, const struct tally *tally,
                     const struct branches *branches, struct error *error);

/* Reads only the branches and their counts into a new census, whatever build they are of. The error
 * is as above. */
bool archive_read_counts(struct view file, const struct tally *tally,
                         const struct branches *branches, struct error *error);

#endif
