#include "cli/project/member.h"

#include "executor/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define ERROR_PREFIX "bediv: error: "

enum { MOST_ERRORS = 64 << 10 };

void member_fail(struct member *member, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_end_line(&member->printed);
    text_puts(&member->printed, ERROR_PREFIX);
    text_vprintf(&member->printed, format, arguments);
    text_end_line(&member->printed);
    va_end(arguments);
    member->state = MEMBER_ENDED;
    member->status = STATUS_ERROR;
}

void member_close_descriptors(struct member *member)
{
    if (member->pid) {
        close(member->socket);
        close(member->output);
    }
    member->pid = 0;
}

static _Noreturn void run_child(const struct member *member, const struct strings *options,
                                command_runner *runner, void *context)
{
    struct strings words = {0};
    strings_add_all(&words, &member->start);
    strings_add(&words, text_format("fuzz"));
    strings_add(&words, text_format("%s", member->property));
    strings_add_all(&words, options);
    strings_add(&words, text_format("--out=%s", member->folder.path));
    strings_add(&words, text_format(TURNS_OPTION "=%d", member->socket));
    strings_add(&words, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signals_restore();
    dup2(member->output, STDOUT_FILENO);
    dup2(member->output, STDERR_FILENO);
    close(member->output);
    fcntl(member->socket, F_SETFD, 0);
    if (!runner) {
        execv(words.items[0], words.items);
        _exit((int)error_printf("cannot run %s: %s", words.items[0], strerror(errno)));
    }
    int status = runner((int)words.count - 1, words.items, context);
    fflush(NULL);
    _exit(status);
}

void member_start(struct member *member, const struct strings *options, command_runner *runner,
                  void *context)
{
    int sockets[2] = {-1, -1};
    int output[2] = {-1, -1};
    fflush(NULL);
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) == 0 &&
                        pipe2(output, O_CLOEXEC) == 0
                    ? fork()
                    : -1;
    if (pid < 0)
        member_fail(member, "cannot start a process: %s", strerror(errno));
    size_t own = pid == 0;
    member->socket = sockets[own];
    member->output = output[own];
    close(sockets[!own]);
    close(output[!own]);
    if (pid == 0)
        run_child(member, options, runner, context);
    member->pid = pid;
    if (pid < 0)
        member_close_descriptors(member);
    else
        fcntl(member->output, F_SETFL, O_NONBLOCK);
}

void member_order(struct member *member, enum order order, uint64_t argument)
{
    static const enum member_state states[] = {MEMBER_RUNNING, MEMBER_PAUSING, MEMBER_ENDING};
    if (!member->pid)
        return;
    turns_send_order(member->socket, order, argument);
    member->state = states[order];
}

static void read_streams(struct member *member)
{
    char block[4096];
    for (ssize_t size; (size = read(member->output, block, sizeof block)) > 0;)
        text_append(&member->printed, block, (size_t)size);
    for (ssize_t size; (size = recv(member->socket, block, sizeof block, MSG_DONTWAIT)) > 0;)
        text_append(&member->received, block, (size_t)size);
    if (!turns_take_standing(&member->received, &member->standing))
        return;
    member->has_reported = true;
    if (member->standing.is_paused && member->state != MEMBER_ENDING)
        member->state = MEMBER_PAUSED;
}

/* A harness may have a main of its own, which need not pass the command's status on. */
void member_read(struct member *member)
{
    int status = 0;
    if (!member->pid)
        return;
    bool has_ended = waitpid(member->pid, &status, WNOHANG) != 0;
    read_streams(member);
    if (!has_ended)
        return;
    member_close_descriptors(member);
    text_end_line(&member->printed);
    member->state = MEMBER_ENDED;
    member->status = (enum status)WEXITSTATUS(status);
    if (WIFSIGNALED(status))
        member_fail(member, "its supervisor died: %s", strsignal(WTERMSIG(status)));
    else if (member->status > STATUS_ERROR ||
             (!member->has_reported && member->status != STATUS_ERROR))
        member_fail(member, "the harness ended with status %d%s", WEXITSTATUS(status),
                    member->has_reported ? "" : ", and had not begun its campaign");
}

const char *member_skip_name(const struct member *member, const char *message)
{
    AUTO_FREE char *name = text_format("property %s: ", member->property);
    return message + (view_starts_with(view_of(message), name) ? strlen(name) : 0);
}

char *member_take_line(struct member *member)
{
    char *line = text_take_line(&member->printed);
    if (line && view_starts_with(view_of(line), ERROR_PREFIX) && member->errors.size < MOST_ERRORS)
        text_printf(&member->errors, "%s\n", member_skip_name(member, line + strlen(ERROR_PREFIX)));
    return line;
}

void member_free(struct member *member)
{
    default_folder_release(&member->folder);
    strings_free(&member->start);
    text_free(&member->received);
    text_free(&member->printed);
    text_free(&member->errors);
    free(member->property);
    free(member->results);
}
