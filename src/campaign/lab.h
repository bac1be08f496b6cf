/* Where a failing case is looked into: named, run again, and shrunk. */
#ifndef BEDIV_LAB_H
#define BEDIV_LAB_H

#include "campaign/trial.h"
#include "shrink/shrink.h"

struct lab {
    const struct settings *settings;
    struct trial trial;
    struct sighting *sightings;
    size_t sighting_count;
    double last_seconds; /* that lab_reproduce took */

    /* Cases that showed another bug than the one that was being shrunk, one for each. They are the
     * caller's to take, and are freed as script_duplicate's are. */
    struct script *strays;
    size_t stray_count;
};

/* The lab must stay where it is from here on. */
void lab_init(struct lab *lab, struct shared *shared, const struct settings *settings,
              size_t capacity);
void lab_free(struct lab *lab);

/* The ID of the failure that a worker has just ended in. It lasts until the next call. */
const char *lab_identify(struct lab *lab, const struct worker *worker);

/* Runs a case in a fresh process, which `lab->trial.worker` then describes in full. */
enum ending lab_reproduce(struct lab *lab, const struct script *script, struct error *error);

/* Whether it fails there with this ID. */
bool lab_confirm(struct lab *lab, const struct script *script, const char *id);

/* Shrinks a case that has been confirmed, within a budget. Returns whether the result has been
 * confirmed too; otherwise there is none, and the original stands. */
bool lab_shrink(struct lab *lab, const struct script *script, const char *id, double seconds,
                uint64_t runs, struct shrunk *result);

#endif
