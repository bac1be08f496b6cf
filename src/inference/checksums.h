/* Repairs checksums, and whatever else an input stores and the subject works out again. The
 * comparison log has both values. If the stored one can be found in the input, the computed one is
 * put in its place, so nothing need be known of the algorithm. */
#ifndef BEDIV_INFERENCE_CHECKSUMS_H
#define BEDIV_INFERENCE_CHECKSUMS_H

#include "base/view.h"
#include "coverage/cmp_log.h"

/* Its bytes replace as many of the input's. */
struct checksum_repair {
    uint32_t site;
    uint32_t at, size;
    char bytes[CMP_LOG_TEXT_SIZE];
};

/* Lists the repairs for a run's failed comparisons at some sites, or at all if `sites` is NULL,
 * from the run's last back. Returns their number. No two overlap.
 *
 * A comparison counts if it tests two variables for equality, and if no other at its site has the
 * same stored value: that would be a search through a table. */
size_t checksums_find(const struct cmp_log *log, const struct cmp_watch *sites, struct view input,
                      struct checksum_repair *repairs, size_t most);

#endif
