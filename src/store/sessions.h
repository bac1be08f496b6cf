/* A *session* is one start of a campaign, from the command to its end. stats.json lists them under
 * "starts". Each has a random ID and its own part of the totals, so that a merge counts it once,
 * however many folders it has reached. */
#ifndef BEDIV_STORE_SESSIONS_H
#define BEDIV_STORE_SESSIONS_H

#include "store/stats.h"
#include "triage/findings.h"

struct session {
    uint64_t id;
    struct stats totals;
    struct sighting {
        char id[FAILURE_ID_SIZE];
        uint64_t count;
    } * sightings; /* how often it saw each finding */
    size_t sighting_count;
};

/* The zero value is empty. */
struct sessions {
    struct session *items;
    size_t count;
};

/* Appends one with nothing in it. The pointer lasts until the next. */
struct session *sessions_add(struct sessions *sessions, uint64_t id);
void sessions_free(struct sessions *sessions);

/* Gives a session all that has been counted since `before`. */
void session_update(struct session *session, const struct stats *stats, const struct stats *before,
                    const struct findings *findings);

/* From and to a JSON array. */
bool sessions_parse(struct sessions *sessions, struct view json, struct error *error);
void sessions_format(const struct sessions *sessions, struct text *out);

#endif
