/* The file of --known: the IDs of findings that are not to set the exit status. */
#ifndef BEDIV_TRIAGE_KNOWN_H
#define BEDIV_TRIAGE_KNOWN_H

#include "base/file.h"

/* Both add to `ids`. An error names the line. */
bool known_parse(struct strings *ids, struct view text, struct error *error);
bool known_load(struct strings *ids, const struct strings *paths, struct error *error);

#endif
