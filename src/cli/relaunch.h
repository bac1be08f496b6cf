/* A program that has other threads cannot fork its workers. It hands the command to a new process
 * of itself, which supervises before any constructor has run (executor/early_start.h), and waits
 * for that. Each worker then comes back through `main` to the same call (call_log.h). */
#ifndef BEDIV_CLI_RELAUNCH_H
#define BEDIV_CLI_RELAUNCH_H

#include "base/strings.h"

/* A call of bd_main or bd_test, or the words after --bediv. */
struct entry_call {
    int argc;
    char **argv;
    bool is_command_line;
    struct strings prefix; /* in a test program: as in struct exec_settings */
};

/* Before any constructor. In that new process it calls `run`, and returns
 * only in the workers. */
void relaunch_at_start(int (*run)(struct entry_call call));

/* Returns the command's status, or -1 if it is to run in this process. That has a warning if the
 * program has threads. */
int relaunch(struct entry_call call);

#endif
