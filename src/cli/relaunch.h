/* A program that has other threads cannot fork its workers. It hands the command to a new process
 * of itself, which supervises before any constructor has run (executor/early_start.h), and waits
 * for that. Each worker then comes back through `main`, and its earlier calls of bediv return at
 * once with the statuses that they had. */
#ifndef BEDIV_CLI_RELAUNCH_H
#define BEDIV_CLI_RELAUNCH_H

#include "base/base.h"

/* A call of bd_main or bd_test. */
struct entry_call {
    int argc;
    char **argv;
    bool is_command_line;
};

/* Before any constructor, with main's arguments. In that new process it calls `run`, and returns
 * only in the workers. */
void relaunch_at_start(int argc, char **argv, char **environment,
                       int (*run)(struct entry_call call));

/* These bracket each call. The first does not return in a worker that has come to its own call, and
 * gives an earlier one's status; anywhere else it gives -1. The second returns the status. */
int relaunch_begin_call(void);
int relaunch_end_call(int status);

bool relaunch_is_needed(void);

/* Returns the command's status. */
int relaunch(struct entry_call call);

#endif
