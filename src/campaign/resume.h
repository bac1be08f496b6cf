/* Reads what the last session left in a campaign's folder, so that this one can go on from it. */
#ifndef BEDIV_CAMPAIGN_RESUME_H
#define BEDIV_CAMPAIGN_RESUME_H

#include "store/builds.h"

struct saved_state {
    bool exists; /* otherwise the rest is zero, and counting starts afresh */
    struct stats_file file;
    struct text counts; /* the file of trace counts, which has been checked */
};

/* Refuses another property's folder. Figures that are of another build are set aside, as are
 * damaged ones, with a warning. Free the state and the builds whatever the result. */
bool resume_load(struct saved_state *saved, struct builds *builds, const char *folder,
                 const char *property, uint64_t build, struct error *error);
void saved_state_free(struct saved_state *saved);

#endif
