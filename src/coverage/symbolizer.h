/* Runs llvm-symbolizer, or else addr2line. One takes 50 ms or more to read a file's debugging
 * information, and then next to no time for an address. So those that have started can be kept. */
#ifndef BEDIV_COVERAGE_SYMBOLIZER_H
#define BEDIV_COVERAGE_SYMBOLIZER_H

#include "base/text.h"

/* Appends each address on a line, and after it a function's line and a file:line for each frame.
 * Returns whether all were answered. */
bool symbolizer_ask(const char *path, const uint64_t *addresses, size_t count, struct text *output);

/* Only between these two does a symbolizer outlive a question, as the program that calls bediv
 * expects to have no children but its own. */
void symbolizers_keep(void);
void symbolizers_end(void);

/* For a forked child: closes its copies of their sockets. */
void symbolizers_leave_to_parent(void);

#endif
