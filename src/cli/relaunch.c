#include "cli/relaunch.h"

#include "base/file.h"
#include "coverage/module.h"
#include "executor/early_start.h"
#include "executor/properties.h"
#include "executor/signals.h"
#include "executor/target.h"

#include <errno.h>
#include <inttypes.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* It names a descriptor with all that the new process needs, as strings that end in NULs: the
 * working folder, the build, the statuses so far, whether it is a command line, each property's
 * name and place, an empty string, and the call's arguments. */
#define VARIABLE "BEDIV_RELAUNCH"

#define POLL_SECONDS 0.01 /* another thread may get the signal of the process's end */

/* As the program started. Its main may change them. */
static struct strings first_arguments;
static char *first_folder;

static struct text statuses; /* of the calls that have returned, each as a number and a blank */
static const char *statuses_left; /* in a worker */

/* ---- In the program ---- */

int relaunch_begin_call(void)
{
    if (!statuses_left)
        return -1;
    if (!*statuses_left)
        early_start_resume();
    char *end = NULL;
    int status = (int)strtol(statuses_left, &end, 10);
    statuses_left = end + 1;
    return status;
}

int relaunch_end_call(int status)
{
    text_printf(&statuses, "%d ", status);
    return status;
}

bool relaunch_is_needed(void)
{
    bool is_needed = !early_start_is_active() && usage_has_other_threads();
    if (is_needed && !first_folder)
        warning_print(
            "the program has other threads, which its workers will lack. For them to have "
            "those, link bediv into the program and not into a shared object, with "
            "-Wl,-u,bd_impl_link_preinit.");
    return is_needed && first_folder;
}

static void put(struct text *out, const char *string)
{
    text_append(out, string, strlen(string) + 1);
}

static bool write_call(int fd, struct entry_call call)
{
    CLEANUP(text_free) struct text out = {0};
    AUTO_FREE char *folder = file_absolute(".");
    put(&out, folder);
    text_printf(&out, "%" PRIx64 "%c", module_build(), 0);
    put(&out, text_view(&statuses).data);
    put(&out, call.is_command_line ? "1" : "0");
    size_t count = 0;
    const bd_impl_property *const *properties = properties_all(&count);
    for (size_t i = 0; i < count; i++) {
        if (properties[i] != &target_property) {
            put(&out, properties[i]->name);
            put(&out, properties[i]->place);
        }
    }
    put(&out, "");
    for (int i = 0; i < call.argc; i++)
        put(&out, call.argv[i]);
    return file_write_fd(fd, out.data, out.size) && lseek(fd, 0, SEEK_SET) == 0;
}

/* Returns 0, or the error's number. */
static int spawn(pid_t *child, int fd)
{
    CLEANUP(strings_free) struct strings environment = {0};
    strings_add(&environment, text_format(VARIABLE "=%d", fd));
    for (char **each = environ; each && *each; each++)
        strings_add(&environment, text_format("%s", *each));
    strings_add(&environment, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, first_folder);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, signals_host_mask());
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int failed = posix_spawn(child, "/proc/self/exe", &actions, &attributes, first_arguments.items,
                             environment.items);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failed;
}

int relaunch(struct entry_call call)
{
    fflush(NULL);
    signals_take_over();
    pid_t child = 0;
    int fd = memfd_create("bediv-call", 0);
    int failed = fd >= 0 && write_call(fd, call) ? spawn(&child, fd) : errno;
    close(fd);
    int status = 0;
    for (bool is_told = false; !failed && waitpid(child, &status, WNOHANG) == 0;) {
        if (signals_interrupted() && !is_told)
            is_told = kill(child, signals_interrupted()) == 0;
        signals_wait(NULL, 0, POLL_SECONDS);
    }
    signals_restore();
    if (failed)
        return (int)error_printf("the program has threads, so it must be started again for its "
                                 "workers, and that failed: %s",
                                 strerror(failed));
    if (WIFSIGNALED(status) && signals_interrupted())
        raise(signals_interrupted());
    return WIFEXITED(status)
               ? WEXITSTATUS(status)
               : (int)error_printf("the supervisor died: %s", strsignal(WTERMSIG(status)));
}

/* ---- In the new process ---- */

static int (*run_call)(struct entry_call call);
static struct text handed;

static char *take(char **rest)
{
    char *string = *rest;
    *rest += *rest < handed.data + handed.size ? strlen(string) + 1 : 0;
    return string;
}

static void supervise(void)
{
    char *rest = handed.data;
    const char *folder = take(&rest);
    if (chdir(folder) != 0)
        _exit((int)error_printf("cannot go to %s: %s", folder, strerror(errno)));
    module_assume_build(strtoull(take(&rest), NULL, 16));
    statuses_left = take(&rest);
    bool is_command_line = *take(&rest) == '1';
    for (const char *name; *(name = take(&rest));)
        bd_impl_add_property(
            memory_copy(&(bd_impl_property){name, take(&rest)}, sizeof(bd_impl_property)));
    struct strings arguments = {0};
    while (rest < handed.data + handed.size)
        strings_add(&arguments, take(&rest));
    strings_add(&arguments, NULL);
    int status =
        run_call((struct entry_call){(int)arguments.count - 1, arguments.items, is_command_line});
    fflush(NULL);
    _exit(status);
}

/* The C library has not yet set `environ`. */
void relaunch_at_start(int argc, char **argv, char **environment,
                       int (*run)(struct entry_call call))
{
    environ = environ ? environ : environment;
    first_folder = file_absolute(".");
    const char *descriptor = getenv(VARIABLE);
    for (int i = 0; i <= argc; i++)
        strings_add(&first_arguments, i < argc ? text_format("%s", argv[i]) : NULL);
    if (!descriptor)
        return;
    int fd = (int)strtol(descriptor, NULL, 10);
    unsetenv(VARIABLE);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, file_name(argc ? argv[0] : ""));
    if (!file_read_fd(fd, INT32_MAX, &handed) || close(fd) != 0)
        _exit((int)error_printf(VARIABLE " is for bediv's own use; unset it"));
    run_call = run;
    early_start_supervise(supervise, first_folder);
}
