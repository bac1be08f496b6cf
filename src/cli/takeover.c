#include "cli/takeover.h"

#include "case/casefile.h"
#include "cli/call_log.h"
#include "cli/capture.h"
#include "cli/libfuzzer/libfuzzer.h"
#include "cli/options.h"
#include "cli/startup.h"
#include "executor/early_start.h"
#include "executor/forked.h"
#include "executor/frameworks.h"
#include "executor/properties.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "store/stats_file.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#pragma weak bd_main
#pragma weak bd_test

enum { OUTPUT_SHOWN = 2000 };

static struct {
    enum { INACTIVE, WAITING, RUNNING, DONE, EXITING } state;
    struct entry_call call;
    int (*run)(struct entry_call call);
    struct strings wanted;        /* the properties at whose calls it takes over */
    const bd_impl_property *host; /* the one test that a framework is to run, or NULL */
    struct capture output;
    pid_t process;
    bool *is_reached; /* shared with a parent that waits, or NULL */
    int status;
} self;

/* ---- Where to take over ---- */

static void add_owner(enum command command, const char *path, struct strings *names)
{
    CLEANUP(casefile_free) struct casefile file = {0};
    CLEANUP(stats_file_free) struct stats_file stats = {0};
    struct error error;
    if (command == COMMAND_EXPORT || command == COMMAND_DISTILL
            ? stats_file_read(&stats, path, &error)
            : casefile_read(&file, path, &error))
        strings_add(names, text_format("%s", file.property ? file.property : stats.property));
}

/* The properties that a command would run. One that will be refused has none. */
static struct strings properties_of(struct entry_call call)
{
    struct strings names = {0};
    size_t count = 0;
    const bd_impl_property *const *all = properties_all(&count);
    if (libfuzzer_is_meant(call.argc, call.argv)) {
        strings_add(&names, text_format("%s", target_property.name));
        return names;
    }
    struct error error;
    CLEANUP(options_free) struct options options;
    if (!options_parse(&options, &executor_forked, call.argc, call.argv, &error) || options.help ||
        options.version || options.command == COMMAND_LIST)
        return names;
    bool takes_paths = options_take_paths(options.command);
    for (size_t i = 0; takes_paths && i < options.operands.count; i++)
        add_owner(options.command, options.operands.items[i], &names);
    if (!takes_paths)
        strings_add_all(&names, &options.operands);
    for (size_t i = 0; !takes_paths && !options.operands.count && i < count; i++)
        strings_add(&names, text_format("%s", all[i]->name));
    for (size_t i = 0; i < names.count; i++)
        if (!properties_find(names.items[i], &error))
            strings_free(&names);
    /* A project starts the program again for each of them. */
    if (options.command == COMMAND_FUZZ && names.count > 1)
        strings_free(&names);
    return names;
}

/* A property that no test can call is still better off inside another's test than before main. */
static const bd_impl_property *find_host(void)
{
    size_t count = 0;
    const bd_impl_property *const *all = properties_all(&count);
    const bd_impl_property *other = NULL;
    for (size_t i = 0; i < count; i++) {
        if (all[i]->test && strings_have(&self.wanted, all[i]->name))
            return all[i];
        other = !other && all[i]->test ? all[i] : other;
    }
    return bd_test ? NULL : other;
}

/* ---- When main ends too soon ---- */

static enum status print_unreached(const char *how)
{
    CLEANUP(text_free) struct text output = {0};
    capture_end(&self.output, &output);
    struct view last = view_skip(text_view(&output), output.size - MIN(output.size, OUTPUT_SHOWN));
    return error_printf("the program %s before it called bediv for '%s'%s%s", how,
                        self.host ? self.host->name : self.wanted.items[0],
                        last.size ? ". Its last output:\n" : "", last.data);
}

static void at_exit(int status, void *unused)
{
    MSAN_IN_ENGINE;
    (void)status, (void)unused;
    if (getpid() != self.process)
        return;
    fflush(NULL);
    if (self.state == DONE)
        _exit(self.status);
    if (self.state == WAITING && !self.is_reached)
        _exit((int)print_unreached("ended"));
}

/* Only running main can tell whether it makes the call. So a child does that, and this returns true
 * there. If the child ends with no call, this returns false in the parent, which is untouched. A
 * debugger would lose sight of a child, which would also lack the program's other threads. */
static bool try_main(void)
{
    if (usage_is_debugged() || usage_has_other_threads())
        return true;
    static struct shared shared;
    self.is_reached = shared_alloc(&shared, sizeof *self.is_reached);
    signals_take_over();
    pid_t child = fork();
    int status = child > 0 ? signals_wait_for_child(child) : 0;
    signals_restore();
    if (child == 0)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (child < 0)
        self.is_reached = NULL;
    if (child <= 0)
        return true;
    if (*self.is_reached || signals_interrupted())
        signals_end_like_child(status);
    if (*self.is_reached)
        _exit(WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_ERROR);
    if (WIFSIGNALED(status) || signals_interrupted())
        _exit((int)print_unreached(signals_interrupted() ? "was stopped" : "crashed"));
    capture_end(&self.output, NULL);
    note_print("main ended, with status %d, and had not called bediv for '%s'. So that runs before "
               "main, and has only what BD_SETUP sets up.",
               WEXITSTATUS(status), self.wanted.items[0]);
    return false;
}

/* ---- Taking over ---- */

static bool is_to_run_main(void)
{
    self.wanted = properties_of(self.call);
    self.host = self.wanted.count ? find_host() : NULL;
    if (!self.wanted.count || (!self.host && !bd_test && !bd_main && frameworks_are_linked()))
        return false;
    self.output = capture_begin(STDOUT_FILENO);
    if (!self.host)
        return try_main();
    MSAN_IN_SUBJECT;
    self.host->test->select(self.host->name);
    return true;
}

/* A worker that starts the program anew must come to its call by the same stack. */
void takeover_start(int argc, char **argv, int separator, main_function *own_main,
                    int (*run)(struct entry_call call))
{
    char **words = memory_copy(argv + separator, (size_t)(argc - separator + 1) * sizeof *words);
    words[0] = argv[0];
    self.call = (struct entry_call){argc - separator, words, true};
    self.run = run;
    if (own_main)
        self.call.prefix = startup_prefix(NULL);
    if (!own_main || (early_start_is_active() ? call_log_is_before_main() : !is_to_run_main())) {
        call_log_begin_before_main();
        worker_end_program(run(self.call));
    }
    self.state = early_start_is_active() ? INACTIVE : WAITING;
    self.process = getpid();
    on_exit(at_exit, NULL);
    argv[separator] = NULL;
    msan_switch(false);
    int status = own_main(separator, argv, environ);
    self.state = self.state == DONE ? EXITING : self.state;
    exit(self.state == EXITING ? self.status : status);
}

bool takeover_is_active(void)
{
    return self.state != INACTIVE;
}

/* A framework that runs one test may go on, and tear down what it has set up. Any other program
 * would go on to the rest of its tests. */
int takeover_at_call(const char *property)
{
    if (self.state != WAITING || (property && !strings_have(&self.wanted, property) &&
                                  !(self.host && strcmp(property, self.host->name) == 0)))
        return STATUS_PASSED;
    self.state = RUNNING;
    if (self.is_reached)
        *self.is_reached = true;
    capture_end(&self.output, NULL);
    self.status = self.run(self.call);
    fflush(NULL);
    if (!self.host)
        _exit(self.status);
    self.state = DONE;
    self.process = getpid();
    self.output = capture_begin(STDOUT_FILENO);
    return STATUS_PASSED;
}
