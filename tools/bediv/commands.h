/* The tool's commands. Each prints its results, or fails with an error. */
#ifndef BEDIV_TOOL_COMMANDS_H
#define BEDIV_TOOL_COMMANDS_H

#include "base/file.h"

struct call {
    char **argv;
    struct strings operands;
    struct strings passed_on; /* options for a harness */
    bool help, version;
    const char *out;

    struct strings orders; /* hill */
    const char *column;

    struct strings sources; /* report */
    const char *lcov;
    bool as_json;
    const char *harness; /* and export, distill and merge */

    struct strings known_files; /* findings */
    const char *cases;          /* keep */

    struct strings strategies, properties; /* compare */
    const char *baseline;
    uint64_t trials, seed;
    bool uses_slurm;

    uint64_t shards; /* slurm */
    uint64_t jobs;   /* and compare, as are the rest; 0 jobs are all */
    bool has_jobs, prints;
    struct strings for_sbatch;
};

bool tool_compare(const struct call *call, struct error *error);
bool tool_report(const struct call *call, struct error *error);
bool tool_export(const struct call *call, struct error *error);
bool tool_distill(const struct call *call, struct error *error);
bool tool_merge(const struct call *call, struct error *error);
bool tool_slurm(const struct call *call, struct error *error);
bool tool_hill(const struct call *call, struct error *error);
bool tool_findings(const struct call *call, struct error *error);
bool tool_keep(const struct call *call, struct error *error);

#endif
