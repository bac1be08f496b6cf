/* What a campaign's folder says of it: its stats.json, and the same figures over time. */
#ifndef BEDIV_TOOL_CAMPAIGN_RESULT_H
#define BEDIV_TOOL_CAMPAIGN_RESULT_H

#include "store/stats_file.h"

enum { RESULT_MAX_TIMELINE = 1 << 30 };

struct result {
    char *folder;
    struct stats_file file;
    struct view counts;     /* the file of trace counts, if that is not in the folder */
    struct stats *timeline; /* in order of time, and ending with the file's figures */
    size_t point_count;
};

bool result_is_in(const char *folder);

/* Free the result whatever happens. */
bool result_load(struct result *result, const char *folder, struct error *error);
void result_free(struct result *result);

/* These fill in the timeline, once the rest is there: from a folder's timeline.csv, or from its
 * text. */
bool result_read_timeline(struct result *result, const char *folder, struct error *error);
void result_parse_timeline(struct result *result, struct view text);

/* Between two points the figures go in a line. They start from nothing, and stay after the end. */
struct stats result_at(const struct result *result, double seconds);

#endif
