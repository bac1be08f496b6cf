/* A first start of a whole program, in the supervisor. It learns the program's build and modules,
 * and refuses one on which a campaign would test nothing. */
#ifndef BEDIV_TOOL_PROGRAM_PROBE_H
#define BEDIV_TOOL_PROGRAM_PROBE_H

#include "program/server.h"

struct probe {
    size_t module_count; /* those that the server itself has, which come first on its board */
    bool forks_early;
};

/* Leaves the server stopped, and its board as it was. If `timeout` is above 0, it also makes a few
 * runs of up to that many seconds, with the first of the seeds among them. */
bool probe_program(struct server *server, double timeout, const struct strings *seeds,
                   struct probe *probe, struct error *error);

#endif
