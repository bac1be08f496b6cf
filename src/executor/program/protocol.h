/* What a worker and the fork server in a whole program say to each other.
 *
 * The worker starts the program with a socket and a file in memory, which holds the *board*. The
 * server sends one byte once it is ready. From then on each request makes one *run*, which is a
 * child of the server, and the reply comes when that has ended. The run writes its hits, its
 * comparisons and its crash straight into the board. */
#ifndef BEDIV_EXECUTOR_PROGRAM_PROTOCOL_H
#define BEDIV_EXECUTOR_PROGRAM_PROTOCOL_H

#include "coverage/cmp_log.h"
#include "executor/program/hot_pages.h"
#include "executor/worker.h"

#include <limits.h>
#include <sys/stat.h>

/* A script may stand between the two, so the descriptors are ones that it will not use. */
#define PROTOCOL_VARIABLE "BEDIV_FORK_SERVER"
enum { PROTOCOL_SOCKET = 198, PROTOCOL_BOARD = 199 };

enum { BOARD_PAGE = 64 << 10, BOARD_REPORT_SIZE = 32 << 10 };

struct board_module {
    uint64_t identity;
    uint32_t kind;
    uint32_t first, count; /* of the branches */
    char path[PATH_MAX];
};

/* A run can write over any of this, so a worker checks what it reads. */
struct board {
    uint8_t counters[BRANCH_LIMIT]; /* one for each branch */

    /* From the worker, before the program starts. */
    struct slot slot;
    char folder[PATH_MAX]; /* for the runs */
    pid_t supervisor;
    enum reporting reporting;
    bool forks_early; /* before the libraries' constructors, as those start threads */
    bool has_set_binding;
    uint64_t reported[REPORTS_REMEMBERED];

    /* From the server, as it starts. */
    char program[PATH_MAX];
    uint64_t program_identity;
    unsigned sanitizers;
    bool has_threads;
    struct stat first_folder, standard_input, standard_output; /* a script may have changed them */

    /* From the server or a run. */
    _Atomic size_t module_count;
    bool has_overflowed;
    struct board_module modules[MODULE_LIMIT];
    _Atomic size_t report_size;
    char report[BOARD_REPORT_SIZE]; /* the start of the sanitizers' text */
    bool is_touched[HOT_PAGES_MOST];
    struct cmp_log cmp_log;
    struct event_log events;
    uint32_t places[BRANCH_LIMIT];
};

/* The file. No run has its first page, as the supervisor sends signals to the process named there.
 */
struct board_file {
    union {
        _Atomic pid_t run;
        char first_page[BOARD_PAGE];
    };
    struct board board;
};

struct run_request {
    int processor; /* for the server and the start of the run, or -1 to stay as it is */
    bool logs_comparisons;
};

struct run_reply {
    int status;         /* as from waitpid, or -1 if the fork failed */
    uint64_t peak;      /* of its memory, in bytes */
    double cpu_seconds; /* with the server's own */
};

/* The value of the variable. It follows the board's layout; raise the revision for any other
 * change. */
enum { PROTOCOL_REVISION = 1 };
#define PROTOCOL_VERSION (offsetof(struct board_file, board.places) << 8 | PROTOCOL_REVISION)

/* The first byte. */
enum { PROTOCOL_READY = 'y', PROTOCOL_OTHER_VERSION = 'v' };

#endif
