/* The tool's commands. Each prints its results, or fails with an error. */
#ifndef BEDIV_TOOL_COMMANDS_H
#define BEDIV_TOOL_COMMANDS_H

#include "base/file.h"

struct call {
    struct paths operands;
    struct paths passed_on; /* options for a harness */
    bool help, version;
    const char *out;

    struct paths orders; /* hill */
    const char *column;

    const char *lcov;    /* report */
    const char *harness; /* and export */

    struct paths strategies, properties; /* compare */
    const char *baseline;
    uint64_t trials, jobs, seed;
};

bool tool_compare(const struct call *call, struct error *error);
bool tool_report(const struct call *call, struct error *error);
bool tool_export(const struct call *call, struct error *error);
bool tool_hill(const struct call *call, struct error *error);

#endif
