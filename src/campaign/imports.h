/* The files of --seeds, as cases. A .case file is one already. Any other file is an input: a
 * grammar parses it into choices, or it is the answer to a draw of bytes. */
#ifndef BEDIV_IMPORTS_H
#define BEDIV_IMPORTS_H

#include "campaign/seeds.h"

/* Adds each path's files, the smallest first. Call it inside host_borrow. */
bool imports_load(struct seeds *seeds, const struct settings *settings, struct error *error);

/* The case in which a libFuzzer harness gets just these bytes. */
struct casefile imports_case_of_bytes(struct view input);

#endif
