/* A first start of a whole program, in the supervisor. It learns the program's build and modules,
 * and refuses one on which a campaign would test nothing. */
#ifndef BEDIV_TOOL_PROGRAM_PROBE_H
#define BEDIV_TOOL_PROGRAM_PROBE_H

#include "program/server.h"

struct probe {
    size_t module_count; /* those that the server itself has, which come first on its board */
    bool forks_early;
};

/* Leaves the server stopped, and its board as it was. If it `tries_runs`, the first of the seeds
 * are among those. */
bool probe_program(struct server *server, bool tries_runs, const struct strings *seeds,
                   struct probe *probe, struct error *error);

#endif
