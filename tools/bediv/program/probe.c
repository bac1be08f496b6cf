#include "program/probe.h"

#include "executor/program/command.h"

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

/* Whether a run that ended in order has neither opened nor read its input. */
static bool ignores_input(struct server *server, double timeout)
{
    AUTO_FREE char *path = server_input_path(server);
    char event[sizeof(struct inotify_event) + NAME_MAX + 1];
    struct run_reply reply;
    int events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    bool is_watched = inotify_add_watch(events, path, IN_OPEN | IN_ACCESS) >= 0;
    bool has_exited = server_request(server, (struct run_request){-1}) &&
                      server_await(server, timeout, &reply) && WIFEXITED(reply.status) &&
                      server->file->board.slot.crash.how == CRASH_NONE;
    bool is_untouched =
        server->stdin_fd >= 0 ? lseek(server->stdin_fd, 0, SEEK_CUR) == 0 : is_watched;
    is_untouched &= read(events, event, sizeof event) <= 0;
    close(events);
    return has_exited && is_untouched;
}

static bool try_a_run(struct server *server, double timeout, struct error *error)
{
    const char *program = server->command->items[0];
    if (!server_set_input(server, view_of("bediv\n"), error))
        return false;
    bool is_ignored = ignores_input(server, timeout);
    if (!server->file->board.module_count && !server->file->run)
        return error_set(error,
                         "%s was linked by bediv-cc, but none of its code is instrumented. Remove "
                         "its old objects, as with `make clean`, and build it again.",
                         program);
    return !is_ignored ||
           error_set(error,
                     program_command_names_input(server->command)
                         ? "%s ended without opening the file that @@ stands for, so nothing would "
                           "be tested."
                         : "%s ended without reading its standard input, so nothing would be "
                           "tested. If it takes a file, put @@ in that one's place.",
                     program);
}

/* A fork would lack the threads that a library's constructor has started. */
bool probe_program(struct server *server, double timeout, struct probe *probe, struct error *error)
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
    done =
        (done && (timeout <= 0 || try_a_run(server, timeout, error))) || add_output(output, error);
    server_stop(server);
    close(output);
    return done;
}
