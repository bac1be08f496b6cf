#include "base/process.h"

#include "base/file.h"
#include "base/view.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* With DEBUGINFOD_URLS set, a symbolizer asks the network about each library. */
static char **offline_environment(void)
{
    static const char online[] = "DEBUGINFOD_URLS=";
    size_t count = 0;
    while (environ && environ[count])
        count++;
    char **kept = memory_zeroed(count + 1, sizeof *kept);
    for (size_t from = 0, to = 0; from < count; from++)
        if (strncmp(environ[from], online, strlen(online)) != 0)
            kept[to++] = environ[from];
    return kept;
}

static pid_t spawn(const char *const *arguments, int input, int output, bool is_quiet)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (is_quiet)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    /* In a group of its own, Ctrl-C does not cut its answer short. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    AUTO_FREE char **environment = offline_environment();
    pid_t pid = 0;
    int failed = posix_spawnp(&pid, arguments[0], &actions, &attributes, (char *const *)arguments,
                              environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failed ? 0 : pid;
}

pid_t process_start(const char *const *arguments, int socket)
{
    return spawn(arguments, socket, socket, true);
}

bool process_wait(pid_t pid)
{
    int status = -1;
    if (pid)
        TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
    return status == 0;
}

/* Files in memory stand in for pipes, so neither side can block the other. */
static bool run(const char *const *arguments, const struct text *input, struct text *output,
                bool is_quiet)
{
    int in = memfd_create("bediv-input", MFD_CLOEXEC);
    int out = memfd_create("bediv-output", MFD_CLOEXEC);
    bool done = in >= 0 && out >= 0 && file_write_fd(in, input->data, input->size) &&
                lseek(in, 0, SEEK_SET) == 0 && process_wait(spawn(arguments, in, out, is_quiet));
    done &= lseek(out, 0, SEEK_SET) == 0 && file_read_fd(out, SIZE_MAX - 1, output);
    close(in);
    close(out);
    return done;
}

bool process_run(const char *const *arguments, const struct text *input, struct text *output)
{
    return run(arguments, input, output, true);
}

bool process_run_showing_errors(const char *const *arguments, const struct text *input,
                                struct text *output)
{
    return run(arguments, input, output, false);
}

char *process_find(const char *program)
{
    for (const char *rest = getenv("PATH"); rest && *rest;) {
        size_t size = strcspn(rest, ":");
        char *path = text_format("%.*s/%s", (int)size, rest, program);
        if (access(path, X_OK) == 0 && !file_is_folder(path))
            return path;
        free(path);
        rest += size + (rest[size] == ':');
    }
    return NULL;
}

bool process_on_path(const char *program)
{
    AUTO_FREE char *path = process_find(program);
    return path;
}

size_t process_count_cores(void)
{
    enum { LARGEST_FILE = 100 };
    cpu_set_t allowed;
    uint64_t count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? (uint64_t)CPU_COUNT(&allowed)
                         : (uint64_t)sysconf(_SC_NPROCESSORS_ONLN);
    CLEANUP(text_free) struct text limit = {0};
    file_read("/sys/fs/cgroup/cpu.max", LARGEST_FILE, &limit, &(struct error){0});
    struct view rest = {text_view(&limit).data, strcspn(text_view(&limit).data, "\n")};
    uint64_t quota = 0;
    uint64_t period = 0;
    if (view_to_number(view_take_word(&rest), 10, &quota) && view_to_number(rest, 10, &period) &&
        period)
        count = MIN(count, quota / period);
    return MAX(count, 1);
}

void process_exit(int status)
{
    for (;;)
        syscall(SYS_exit_group, status);
}
