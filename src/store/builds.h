/* history.json: a few figures of each build that a campaign has had, and the totals of all. The
 * other files start afresh with each build. */
#ifndef BEDIV_STORE_BUILDS_H
#define BEDIV_STORE_BUILDS_H

#include "store/stats_file.h"

enum { BUILDS_KEPT = 400 }; /* the older ones stay only in the totals */

struct effort {
    double sessions, runs, seconds;
};

struct build {
    uint64_t hash;
    uint64_t first_session; /* its ID, as a build may come back after another */
    struct label started, ended;
    struct effort effort;
    double covered, branches, b1, corpus, findings;
};

/* The zero value is empty. */
struct builds {
    struct build *items; /* the oldest first */
    size_t count;
    struct effort total;
    uint64_t set_aside; /* N, if earlier/N has the last build's figures, which the next replaces */
    bool is_damaged;    /* the file, of which builds_write then keeps a copy */
};

/* Takes in the folder's stats.json too, and with no history.json all that earlier/ has. So it fails
 * only on a file of a newer format. Free the builds whatever the result. */
bool builds_read(struct builds *builds, const char *folder, struct error *error);
bool builds_write(struct builds *builds, const char *folder, struct error *error);
void builds_free(struct builds *builds);

/* Adds a build's figures as they were at a time, or brings the last one's up to date. */
void builds_note(struct builds *builds, const struct stats_file *file, time_t time);

/* As workdir_set_figures_aside, for the sound figures of another build. The builds are saved. */
char *builds_set_figures_aside(struct builds *builds, const char *folder, struct error *error);

/* From the JSON of the file, and to its members, each after `separator`. */
void builds_parse(struct builds *builds, struct view json);
void builds_format(const struct builds *builds, const char *separator, struct text *out);

#endif
