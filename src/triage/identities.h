/* Settles which finding a failure belongs to, where that depends on the failures before it:
 *
 *     - Bad accesses are one bug if they share a line, or a function and an allocation site. The
 *       first to be seen gives its ID to the rest.
 *     - One bd_fail has only so many findings. Its further messages count as its first.
 *     - A peak of memory may or may not last long enough to show its place.
 *     - A kept failure keeps its ID when an edit moves it. */
#ifndef BEDIV_TRIAGE_IDENTITIES_H
#define BEDIV_TRIAGE_IDENTITIES_H

#include "triage/failure_id.h"

enum { MOST_MESSAGES_PER_PLACE = 8 };

/* The zero value has seen no failure. */
struct identities {
    struct id_pair {
        char key[FAILURE_ID_SIZE], id[FAILURE_ID_SIZE];
    } * links, *aliases;
    size_t link_count, alias_count;
};

void identities_free(struct identities *self);

/* failure_examine, with the ID of the failure's finding. */
struct failure identities_examine(struct identities *self, const struct worker *worker);

/* A known bug has a new ID. From now on it goes by its old one, and whatever comes to have the old
 * one goes by the new. */
void identities_add_alias(struct identities *self, const char *old_id, const char *new_id);

#endif
