/* Parses a POSIX extended pattern, with the parts of Perl's syntax that stay regular. What it
 * cannot honour, or what engines read in ways that conflict, it refuses. */
#ifndef BEDIV_GENERATORS_REGEX_PARSE_H
#define BEDIV_GENERATORS_REGEX_PARSE_H

#include "base/error.h"
#include "generators/regex/tree.h"

/* Returns a new tree, or NULL. */
struct node *parse_pattern(const char *pattern, struct error *error);

#endif
