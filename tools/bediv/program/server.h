/* This end of a whole program's fork server: starts the program, and asks it for runs. */
#ifndef BEDIV_TOOL_PROGRAM_SERVER_H
#define BEDIV_TOOL_PROGRAM_SERVER_H

#include "executor/program/protocol.h"
#include "program/scratch.h"

struct server {
    /* These outlast any one server, and any worker. */
    const struct strings *command;
    struct board_file *file;
    int board_fd;
    const struct scratch_plan *plan;
    const char *root; /* of its scratch folder */

    pid_t pid; /* 0 while none is running */
    int socket;
    struct scratch scratch;
    int stdin_fd; /* a file in memory, or -1 if the input has a path */
};

/* Makes the board. `root` must last. */
struct server server_create(struct shared *shared, const struct strings *command,
                            const struct scratch_plan *plan, const char *root);

/* Where its runs start, on the heap. */
char *server_working_folder(const struct server *self);

struct server_settings {
    pid_t supervisor;
    enum reporting reporting;
    bool forks_early;
    int output_fds[2]; /* for the standard output and error */
};

/* Waits until the program is ready. */
bool server_start(struct server *self, struct server_settings settings, struct error *error);
void server_stop(struct server *self);

bool server_set_input(struct server *self, struct view input, struct error *error);

/* This process becomes the program, which runs on that input with no server. */
_Noreturn void server_become_run(const struct server *self);

/* These return false if the server has gone. The second also does if `seconds`, which may be
 * infinite, have passed. */
bool server_request(const struct server *self, struct run_request request);
bool server_await(const struct server *self, double seconds, struct run_reply *reply);

#endif
