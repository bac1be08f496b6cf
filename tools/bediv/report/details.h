/* A campaign's details.json (store/details_file.h), or those of all its shards. */
#ifndef BEDIV_TOOL_REPORT_DETAILS_H
#define BEDIV_TOOL_REPORT_DETAILS_H

#include "change/tested_lines.h"
#include "report/sites.h"

/* The smallest input that reaches some rare branches. */
struct example {
    struct view json;
    double size;
    const struct result *result;
    const char *folder; /* of the campaign or the shard */
    size_t number;      /* on the page, from 1, once something there links to it */
};

struct comparison {
    uint32_t site; /* as blocks_site_of gives it */
    struct view json;
};

/* The zero value is empty. */
struct details {
    struct strings owned;
    struct view generator; /* of the one with the most runs; empty if there is none */
    struct example *examples;
    size_t example_count;
    struct comparison *comparisons; /* by site */
    size_t comparison_count;
    bool has_diff;
    struct tested_lines changes;
};

/* Also gives the sites their examples, and so comes before they are sorted. */
void details_load(struct details *details, const struct result *result, struct sites *sites);

/* Adds another property's changed lines. */
void details_add(struct details *sum, const struct details *other);

/* The command that replays an example, on the heap, or NULL if the corpus no longer has it. */
char *example_replay_command(const struct example *example);

void details_free(struct details *details);

#endif
