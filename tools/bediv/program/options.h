/* What the user asked of a whole program's runs. */
#ifndef BEDIV_TOOL_PROGRAM_OPTIONS_H
#define BEDIV_TOOL_PROGRAM_OPTIONS_H

#include "base/flags.h"

enum { PROGRAM_STATUSES = 256 };

struct program_options {
    struct strings command; /* with an absolute program */
    struct strings copies;
    bool is_invalid[PROGRAM_STATUSES];
};

extern const struct flag program_options_flags[];

/* Takes a subject's words, and rewrites its program so that it holds in any folder. The options
 * borrow from the words. */
bool program_options_parse(struct program_options *options, struct strings *subject,
                           struct error *error);

/* Reads a list such as 1,3-5 or nonzero. */
bool program_options_parse_statuses(struct view list, bool is_listed[PROGRAM_STATUSES]);

#endif
