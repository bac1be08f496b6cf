#include "cli/relaunch.h"

#include "base/clock.h"
#include "base/file.h"
#include "cli/call_log.h"
#include "cli/startup.h"
#include "coverage/module.h"
#include "executor/early_start.h"
#include "executor/frameworks.h"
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
 * working folder, the build, the seconds and the calls so far, whether it is a command line and has
 * a target, each property's name, place and source folder, an empty string, the size of the call's
 * prefix, and the words of that and of the call. */
#define VARIABLE "BEDIV_RELAUNCH"

enum { STATUS_NO_START = STATUS_ERROR + 1, LEAST_SECONDS_TO_START = 3 };

static double first_moment;

/* ---- In the program ---- */

static void warn_of_lost_threads(const char *reason)
{
    warning_print(
        "the program has threads, and its workers will lack them. For them to have "
        "those, each must start the program again and come to this call of bediv, but %s. "
        "If the subject needs a thread, start that in BD_SETUP.",
        reason);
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
    text_printf(&out, "%.0f%c", clock_seconds() - first_moment, 0);
    call_log_format(&out);
    put(&out, "");
    put(&out, call.is_command_line ? "1" : "0");
    put(&out, target_exists() ? "1" : "0");
    size_t count = 0;
    const bd_impl_property *const *properties = properties_all(&count);
    for (size_t i = 0; i < count; i++) {
        if (properties[i] != &target_property) {
            put(&out, properties[i]->name);
            put(&out, properties[i]->place);
            put(&out, properties[i]->source_folder ? properties[i]->source_folder : "");
        }
    }
    put(&out, "");
    text_printf(&out, "%zu%c", call.prefix.count, 0);
    for (size_t i = 0; i < call.prefix.count; i++)
        put(&out, call.prefix.items[i]);
    for (int i = 0; i < call.argc; i++)
        put(&out, call.argv[i]);
    return file_write_fd(fd, out.data, out.size) && lseek(fd, 0, SEEK_SET) == 0;
}

/* Under GoogleTest a worker runs only the current test, as the child of a death test does. Of two
 * variables with one name, the first counts. */
static void choose_test(struct strings *arguments, struct strings *environment)
{
    AUTO_FREE char *test = frameworks_current_test();
    const struct strings *first = startup_arguments();
    for (size_t i = 0; i < first->count; i++)
        strings_add(arguments,
                    *test && view_starts_with(view_of(first->items[i]), "--gtest_filter=")
                        ? text_format("--gtest_filter=%s", test)
                        : text_format("%s", first->items[i]));
    strings_add(arguments, NULL);
    if (!*test)
        return;
    strings_add(environment, text_format("GTEST_FILTER=%s", test));
    strings_add(environment, text_format("GTEST_ALSO_RUN_DISABLED_TESTS=1"));
    strings_add(environment, text_format("GTEST_TOTAL_SHARDS=1"));
    strings_add(environment, text_format("GTEST_SHARD_INDEX=0"));
}

/* Returns 0, or the error's number. */
static int spawn(pid_t *child, int fd)
{
    CLEANUP(strings_free) struct strings arguments = {0};
    CLEANUP(strings_free) struct strings environment = {0};
    strings_add(&environment, text_format(VARIABLE "=%d", fd));
    choose_test(&arguments, &environment);
    for (char **each = environ; each && *each; each++)
        strings_add(&environment, text_format("%s", *each));
    strings_add(&environment, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addchdir_np(&actions, startup_folder());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, signals_host_mask());
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int failed = posix_spawn(child, "/proc/self/exe", &actions, &attributes, arguments.items,
                             environment.items);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failed;
}

static int hand_over(struct entry_call call)
{
    fflush(NULL);
    signals_take_over();
    pid_t child = 0;
    int fd = memfd_create("bediv-call", 0);
    int failed = fd >= 0 && write_call(fd, call) ? spawn(&child, fd) : errno;
    close(fd);
    int status = failed ? 0 : signals_wait_for_child(child);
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

int relaunch(struct entry_call call)
{
    if (early_start_is_active() || !usage_has_other_threads())
        return -1;
    AUTO_FREE char *test = frameworks_current_test();
    int status = STATUS_NO_START;
    if (!startup_folder())
        warn_of_lost_threads(
            "bediv was linked into a shared object, or without -Wl,-u,bd_impl_link_preinit");
    else if (frameworks_shuffle() && !*test && !call.is_command_line)
        warn_of_lost_threads("its tests are shuffled");
    else
        status = hand_over(call);
    return status == STATUS_NO_START ? -1 : status;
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
    double seconds = (double)strtoul(take(&rest), NULL, 10);
    call_log_adopt(take(&rest));
    bool is_command_line = *take(&rest) == '1';
    if (*take(&rest) == '1' && !target_exists())
        target_set_function(NULL);
    for (const char *name; *(name = take(&rest));) {
        bd_impl_property property = {name, take(&rest)};
        property.source_folder = take(&rest);
        bd_impl_add_property(memory_copy(&property, sizeof property));
    }
    struct strings prefix = {0};
    for (size_t left = strtoul(take(&rest), NULL, 10); left; left--)
        strings_add(&prefix, take(&rest));
    struct strings arguments = {0};
    while (rest < handed.data + handed.size)
        strings_add(&arguments, take(&rest));
    strings_add(&arguments, NULL);
    struct error error;
    if (!early_start_try(2 * seconds + LEAST_SECONDS_TO_START, &error)) {
        warn_of_lost_threads(error.message);
        _exit(STATUS_NO_START);
    }
    int status = run_call(
        (struct entry_call){(int)arguments.count - 1, arguments.items, is_command_line, prefix});
    fflush(NULL);
    _exit(status);
}

void relaunch_at_start(int (*run)(struct entry_call call))
{
    const struct strings *arguments = startup_arguments();
    const char *descriptor = getenv(VARIABLE);
    first_moment = clock_seconds();
    if (!descriptor)
        return;
    int fd = (int)strtol(descriptor, NULL, 10);
    unsetenv(VARIABLE);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, file_name(arguments->count ? arguments->items[0] : ""));
    if (!file_read_fd(fd, INT32_MAX, &handed) || close(fd) != 0)
        _exit((int)error_printf(VARIABLE " is for bediv's own use; unset it"));
    run_call = run;
    early_start_supervise(supervise, startup_folder());
}
