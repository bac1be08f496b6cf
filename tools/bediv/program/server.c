#include "program/server.h"

#include "executor/program/command.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define TIME_TO_START 10.0 /* in seconds for which the program runs or sleeps */
#define START_POLL 0.1

enum { STATUS_NO_EXEC = 127 };

struct server server_create(struct shared *shared, const struct strings *command,
                            const struct scratch_plan *plan, const char *root)
{
    struct server server = {command, .plan = plan, .root = root};
    server.file = shared_alloc_file(shared, sizeof *server.file, &server.board_fd);
    return server;
}

char *server_working_folder(const struct server *self)
{
    return text_format("%s%s", self->root, self->plan->working_folder);
}

/* ---- Starting the program ---- */

static void put_first(const char *variable, const char *options)
{
    const char *own = getenv(variable);
    setenv(variable, text_format("%s:%s", options, own ? own : ""), true);
}

/* Few programs free all that they hold before they exit, so leaks count only if the user's own
 * options say so. A report ends in a signal, which shows even after an exec, and to a debugger. */
static void set_environment(const char *folder)
{
    put_first("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1");
    put_first("UBSAN_OPTIONS", "halt_on_error=1:abort_on_error=1");
    put_first("MSAN_OPTIONS", "abort_on_error=1");
    put_first("TSAN_OPTIONS", "halt_on_error=1:abort_on_error=1");
    setenv("TMPDIR", folder, true);
    setenv("PWD", folder, true);
}

static void give(int fd, int number)
{
    dup2(fd, number);
    fcntl(number, F_SETFD, 0);
}

static void give_input(const struct server *self)
{
    give(self->stdin_fd >= 0 ? self->stdin_fd : open("/dev/null", O_RDONLY | O_CLOEXEC),
         STDIN_FILENO);
}

static _Noreturn void execute(const struct server *self)
{
    struct strings words =
        program_command_expand(self->command, text_format("%s/input", self->root));
    strings_add(&words, NULL);
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++)
        signal(number, SIG_DFL);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    execv(words.items[0], words.items);
    fprintf(stderr, "cannot run it: %s\n", strerror(errno));
    _exit(STATUS_NO_EXEC);
}

/* It starts in the user's folder, as the loader's paths may be relative. With a session of its own
 * it has no terminal to read or to spoil. Symbols are bound once, and not in each run. */
static _Noreturn void become_program(const struct server *self, const int output_fds[2], int socket,
                                     pid_t parent)
{
    struct board *board = &self->file->board;
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    give_input(self);
    give(output_fds[0], STDOUT_FILENO);
    give(output_fds[1], STDERR_FILENO);
    int board_fd = fcntl(self->board_fd, F_DUPFD_CLOEXEC, PROTOCOL_BOARD + 1);
    give(socket, PROTOCOL_SOCKET);
    give(board_fd, PROTOCOL_BOARD);
    set_environment(board->folder);
    setenv(PROTOCOL_VARIABLE, text_format("%zu", PROTOCOL_VERSION), true);
    board->has_set_binding = !getenv("LD_BIND_NOW") && setenv("LD_BIND_NOW", "1", true) == 0;
    if (getppid() != parent)
        _exit(STATUS_NO_EXEC);
    execute(self);
}

void server_become_run(const struct server *self)
{
    AUTO_FREE char *folder = server_working_folder(self);
    give_input(self);
    set_environment(folder);
    if (chdir(folder) != 0)
        _exit(STATUS_NO_EXEC);
    execute(self);
}

static bool is_readable(int fd, double seconds)
{
    return TEMP_FAILURE_RETRY(
               poll(&(struct pollfd){fd, POLLIN}, 1, (int)MIN(1000 * seconds, INT_MAX))) > 0;
}

/* Returns its first byte, or 0. */
static char await_start(const struct server *self)
{
    for (double slept = 0; !is_readable(self->socket, START_POLL);) {
        struct activity activity = usage_activity(self->pid, true);
        slept += activity.is_runnable ? 0 : START_POLL;
        if (slept + activity.cpu_seconds > TIME_TO_START)
            return 0;
    }
    char first = 0;
    return (char)(read(self->socket, &first, 1) == 1 ? first : 0);
}

static bool spawn(struct server *self, struct server_settings settings, struct error *error)
{
    struct board *board = &self->file->board;
    AUTO_FREE char *folder = server_working_folder(self);
    snprintf(board->folder, sizeof board->folder, "%s", folder);
    board->supervisor = settings.supervisor;
    board->reporting = settings.reporting;
    board->forks_early = settings.forks_early;
    int ends[2] = {-1, -1};
    pid_t parent = getpid();
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid == 0)
        become_program(self, settings.output_fds, ends[1], parent);
    if (pid < 0)
        return error_set(error, "cannot start %s: %s", self->command->items[0], strerror(errno));
    close(ends[1]);
    self->socket = ends[0];
    self->pid = pid;
    return true;
}

bool server_start(struct server *self, struct server_settings settings, struct error *error)
{
    const char *program = self->command->items[0];
    struct view suffix = program_command_suffix(self->command);
    AUTO_FREE char *name = text_format("input%.*s", (int)suffix.size, suffix.data);
    bool has_path = program_command_names_input(self->command);
    self->scratch = scratch_at(self->plan, self->root, has_path ? name : NULL);
    self->stdin_fd = has_path ? -1 : memfd_create("bediv-input", MFD_CLOEXEC);
    if (!server_set_input(self, view_of(""), error) || !spawn(self, settings, error))
        return false;
    char first = await_start(self);
    if (first == PROTOCOL_READY)
        return true;
    server_stop(self);
    if (first == PROTOCOL_OTHER_VERSION)
        return error_set(error, "%s was built with another version of bediv; link it again",
                         program);
    return error_set(error,
                     "%s is not instrumented, or could not start. Build it with CC=bediv-cc and "
                     "CXX=bediv-c++, which must also link it.",
                     program);
}

/* A server that has a run is left to end what that has started. */
void server_stop(struct server *self)
{
    if (!self->pid)
        return;
    pid_t run = self->file->run;
    close(self->socket);
    kill(run ? run : -self->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(self->pid, NULL, 0));
    if (self->stdin_fd >= 0)
        close(self->stdin_fd);
    scratch_free(&self->scratch);
    self->file->run = 0;
    self->pid = 0;
}

/* ---- Runs ---- */

/* The runs share this descriptor's offset. */
bool server_set_input(struct server *self, struct view input, struct error *error)
{
    int fd = self->stdin_fd;
    return scratch_reset(&self->scratch, input, error) &&
           (fd < 0 ||
            (pwrite(fd, input.data, input.size, 0) == (ssize_t)input.size &&
             ftruncate(fd, (off_t)input.size) == 0 && lseek(fd, 0, SEEK_SET) == 0) ||
            error_set(error, "cannot write the program's input: %s", strerror(errno)));
}

bool server_request(const struct server *self, struct run_request request)
{
    return TEMP_FAILURE_RETRY(send(self->socket, &request, sizeof request, MSG_NOSIGNAL)) ==
           sizeof request;
}

bool server_await(const struct server *self, double seconds, struct run_reply *reply)
{
    return (isinf(seconds) || is_readable(self->socket, seconds)) &&
           TEMP_FAILURE_RETRY(read(self->socket, reply, sizeof *reply)) == sizeof *reply;
}
