/* stats.json as a whole: what the campaign is, its figures, its findings and its sessions. This is
 * its one reader and its one writer, for a harness and for the tool. docs/formats.md describes it.
 */
#ifndef BEDIV_STORE_STATS_FILE_H
#define BEDIV_STORE_STATS_FILE_H

#include "store/sessions.h"
#include "triage/report.h"

enum { STATS_FORMAT = 1, STATS_MAX_FILE = 64 << 20 };

/* Why a session ended. */
enum stop {
    STOP_NONE,
    STOP_TIME,
    STOP_RUNS,
    STOP_RISK,
    STOP_PLATEAU,
    STOP_FAILURE,
    STOP_INTERRUPTION,
    STOP_ERROR,
    STOP_COUNT
};

const char *stop_name(enum stop stop);

#define STRATEGY_MIXED "mixed" /* in place of a name, if the runs were under several */

/* A string that the file lacks is empty. One that was read owns its memory, and one that is only
 * written may borrow it. */
struct stats_file {
    const char *property, *strategy, *generator, *shard;
    uint64_t seed, build, jobs;
    uint64_t merged; /* the campaigns that it is a merge of, or 0 */
    enum stop stopped_by;
    struct invocation harness;
    struct strings arguments; /* the harness's */

    struct stats stats;
    struct findings findings;
    struct sessions sessions;
    struct strings owned; /* the strings above */
};

/* Both take the campaign's folder. Free the file whatever the result. */
bool stats_file_read(struct stats_file *file, const char *folder, struct error *error);
bool stats_file_parse(struct stats_file *file, const char *folder, struct view text,
                      struct error *error);
void stats_file_free(struct stats_file *file);

bool stats_file_write(const struct stats_file *file, const char *folder, struct error *error);

#endif
