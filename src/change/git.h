/* Asks git how the working tree differs from a revision. */
#ifndef BEDIV_CHANGE_GIT_H
#define BEDIV_CHANGE_GIT_H

#include "base/file.h"

/* Appends a unified diff. A source file that git neither tracks nor ignores is new in all of its
 * lines. git tells of its own errors. */
bool git_diff(const char *revision, struct text *diff, struct error *error);

#endif
