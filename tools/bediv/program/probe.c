#include "program/probe.h"

#include "executor/program/command.h"
#include "program/missing_files.h"

#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static bool add_output(int fd, struct error *error)
{
    enum { SHOWN = 1000 };
    char start[SHOWN];
    ssize_t size = pread(fd, start, sizeof start, 0);
    CLEANUP(text_free) struct text shown = {0};
    if (size <= 0)
        return false;
    text_show_block(&shown, start, (size_t)size);
    return error_set(error, "%s It printed:\n%.*s", error->message, (int)shown.size - 1,
                     shown.data);
}

/* ---- What a script has changed ---- */

static bool is_same(const struct stat *status, const struct stat *other)
{
    return status->st_dev == other->st_dev && status->st_ino == other->st_ino;
}

static bool check_surroundings(const struct server *server, struct error *error)
{
    const struct board *board = &server->file->board;
    const char *script = server->command->items[0];
    struct stat here = {0};
    struct stat input = {0};
    stat(".", &here);
    bool has_own_input = fstat(server->stdin_fd, &input) == 0
                             ? is_same(&input, &board->standard_input)
                             : S_ISCHR(board->standard_input.st_mode);
    if (!has_own_input || S_ISFIFO(board->standard_output.st_mode))
        return error_set(
            error,
            "%s gives the program a pipe or another standard input. A script runs only "
            "once, before there is any input, so name the program itself.",
            script);
    return is_same(&here, &board->first_folder) ||
           error_set(error,
                     "%s changes its folder, but each run starts in a scratch folder. Start bediv "
                     "in that folder, and name the files that the program needs with --copy.",
                     script);
}

/* ---- Trial runs ---- */

#define LONGEST_TRIAL 1.0 /* in seconds; no other limit holds here */

enum trial { TRIAL_IGNORED, TRIAL_READ, TRIAL_UNFINISHED };

/* A file in memory gives no events, but any way to read it sets its time of access. */
static enum trial try_input(struct server *server)
{
    char event[sizeof(struct inotify_event) + NAME_MAX + 1];
    struct run_reply reply;
    struct stat status = {0};
    int fd = server->stdin_fd;
    int events = fd < 0 ? inotify_init1(IN_NONBLOCK | IN_CLOEXEC) : -1;
    bool is_watched = fd < 0 ? inotify_add_watch(events, server->scratch.input, IN_OPEN) >= 0
                             : futimens(fd, (const struct timespec[]){{0}, {0, UTIME_NOW}}) == 0;
    if (!server_request(server, (struct run_request){-1}) ||
        !server_await(server, LONGEST_TRIAL, &reply))
        reply.status = -1;
    bool is_touched = fd < 0 ? read(events, event, sizeof event) > 0
                             : lseek(fd, 0, SEEK_CUR) || fstat(fd, &status) || status.st_atime;
    if (events >= 0)
        close(events);
    if (reply.status == -1)
        return TRIAL_UNFINISHED;
    bool has_exited = WIFEXITED(reply.status) && server->file->board.slot.crash.how == CRASH_NONE;
    return is_touched || !is_watched || !has_exited ? TRIAL_READ : TRIAL_IGNORED;
}

/* A program may turn a file down by its size alone. */
static void choose_input(const struct strings *seeds, size_t index, struct text *input)
{
    enum { LARGEST_SEED = 16 << 20, BLOCK = 64 << 10 };
    input->size = 0;
    if (index < seeds->count)
        file_read(seeds->items[index], LARGEST_SEED, input, &(struct error){0});
    else
        do
            text_puts(input, "a trial\n");
        while (index > seeds->count && input->size < BLOCK);
}

static bool check_files(struct server *server, struct error *error)
{
    AUTO_FREE char *folder = server_working_folder(server);
    CLEANUP(missing_files_free) struct missing_files files = missing_files_watch(folder);
    try_input(server);
    const char *path = missing_files_first_read(&files);
    return !path || error_set(error,
                              "%s reads %s, which would not be in the scratch folder of a run. "
                              "Give --copy %s, or start bediv in another folder.",
                              server->command->items[0], path, path);
}

static bool make_trials(struct server *server, const struct strings *seed_paths,
                        struct error *error)
{
    enum { MOST_SEEDS = 20, OWN_INPUTS = 2 };
    const char *program = server->command->items[0];
    CLEANUP(strings_free) struct strings seeds = {0};
    CLEANUP(text_free) struct text input = {0};
    for (size_t i = 0; i < seed_paths->count; i++)
        file_list_tree(seed_paths->items[i], &seeds, &(struct error){0});
    const struct strings first = {seeds.items, MIN(seeds.count, MOST_SEEDS)};
    enum trial trial = TRIAL_IGNORED;
    for (size_t i = 0; trial == TRIAL_IGNORED && i < first.count + OWN_INPUTS; i++) {
        choose_input(&first, i, &input);
        if (!server_set_input(server, text_view(&input), error))
            return false;
        trial = try_input(server);
    }
    if (trial == TRIAL_UNFINISHED)
        return true;
    if (!server->file->board.module_count)
        return error_set(error,
                         "%s was linked by bediv-cc, but none of its code is instrumented. Remove "
                         "its old objects, as with `make clean`, and build it again.",
                         program);
    if (!server_set_input(server, text_view(&input), error) || !check_files(server, error))
        return false;
    return trial == TRIAL_READ ||
           error_set(error,
                     program_command_names_input(server->command)
                         ? "%s ended without opening the file that @@ stands for, so nothing would "
                           "be tested. If it takes only some files, give one with --seeds."
                         : "%s ended without reading its standard input, so nothing would be "
                           "tested. If it takes a file, put @@ in that one's place.",
                     program);
}

/* A fork would lack the threads that a library's constructor has started. */
bool probe_program(struct server *server, bool tries_runs, const struct strings *seeds,
                   struct probe *probe, struct error *error)
{
    const struct board *board = &server->file->board;
    int output = memfd_create("bediv-output", MFD_CLOEXEC);
    struct server_settings settings = {getpid(), REPORT_NONE, false, {output, output}};
    bool done = server_start(server, settings, error);
    if (done && board->has_threads) {
        server_stop(server);
        settings.forks_early = true;
        done = server_start(server, settings, error);
    }
    *probe = (struct probe){MIN(board->module_count, MODULE_LIMIT), settings.forks_early};
    done = (done && check_surroundings(server, error) &&
            (!tries_runs || make_trials(server, seeds, error))) ||
           add_output(output, error);
    server_stop(server);
    close(output);
    return done;
}
