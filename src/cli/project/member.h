/* One property of a project: the process that supervises its campaign, and what that has told. */
#ifndef BEDIV_CLI_PROJECT_MEMBER_H
#define BEDIV_CLI_PROJECT_MEMBER_H

#include "cli/project/turns.h"
#include "store/default_folder.h"

enum member_state {
    MEMBER_UNSTARTED,
    MEMBER_RUNNING,
    MEMBER_PAUSING,
    MEMBER_PAUSED,
    MEMBER_ENDING,
    MEMBER_ENDED
};

struct member {
    struct strings start; /* the harness, and any words that come before a command */
    char *property;
    const char *place; /* of the property, or NULL */
    struct default_folder folder;

    enum member_state state;
    pid_t pid;
    int socket, output;
    struct text received, printed; /* what is yet to be dealt with */
    bool has_reported;
    struct standing standing;
    double seconds_in_turns; /* on the project's clock */

    struct text errors;
    enum status status; /* once it has ended */
    char *results;      /* its campaign's folder, which for a shard is inside the other */
};

/* The property, and its harness too where that is needed to tell it from another. */
static inline const char *member_name(const struct member *member)
{
    return member->folder.path ? file_name(member->folder.path) : member->property;
}

/* Runs a command in this process, as a harness would, and returns its status. */
typedef int command_runner(int argc, char **argv, void *context);

/* Forks, and the child gives `fuzz` with the options to the runner, or if that is NULL to the
 * harness. A member that cannot start has ended. */
void member_start(struct member *member, const struct strings *options, command_runner *runner,
                  void *context);

void member_order(struct member *member, enum order order, uint64_t argument);

/* Ends one that has no process, with an error. */
PRINTF(2, 3) void member_fail(struct member *member, const char *format, ...);

/* Takes in what it has sent or printed, and its end. It never waits. */
void member_read(struct member *member);

/* A message, but for the property's name at its start. */
const char *member_skip_name(const struct member *member, const char *message);

/* Takes a line that it has printed, on the heap and with no newline. NULL if there is none. */
char *member_take_line(struct member *member);

void member_close_descriptors(struct member *member);
void member_free(struct member *member);

#endif
