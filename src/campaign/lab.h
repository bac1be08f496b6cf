/* Where a failing case is looked into: named, run again, and shrunk. */
#ifndef BEDIV_LAB_H
#define BEDIV_LAB_H

#include "campaign/trial.h"
#include "shrink/shrink.h"

struct lab {
    const struct settings *settings;
    struct trial trial;
    double last_seconds; /* that lab_reproduce took */
    struct alias *aliases;
    size_t alias_count;

    /* Cases that showed another bug than the one that was being shrunk, one for each. They are the
     * caller's to take, and their scripts are freed as script_duplicate's are. */
    struct stray {
        char id[FAILURE_ID_SIZE];
        struct script script;
    } * strays;
    size_t stray_count;
};

/* The lab must stay where it is from here on. */
void lab_init(struct lab *lab, struct shared *shared, const struct settings *settings,
              size_t capacity);
void lab_free(struct lab *lab);

/* An edit has moved a known bug to another line. From now on it goes by its old ID, and whatever
 * comes to stand on its old line goes by the new one. */
void lab_add_alias(struct lab *lab, const char *old_id, const char *new_id);

/* failure_examine, under the aliases. */
struct failure lab_examine(const struct lab *lab, const struct worker *worker);

/* Runs a case in a fresh process, which `lab->trial.worker` then describes in full. */
enum ending lab_reproduce(struct lab *lab, const struct script *script, struct error *error);

/* Whether it fails there with this ID. Samples may name one hang in two ways, so for a timeout any
 * timeout will do. */
bool lab_confirm(struct lab *lab, const struct script *script, const struct failure *failure);

/* Shrinks a case that has just been confirmed, or that has timed out, within a budget. Returns
 * whether the result has been confirmed; otherwise there is none, and the original stands. */
bool lab_shrink(struct lab *lab, const struct script *script, const struct failure *failure,
                double seconds, uint64_t runs, struct shrunk *result);

#endif
