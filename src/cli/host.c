#include "cli/host.h"

#include "base/file.h"
#include "bediv/typed.h"
#include "cli/call_log.h"
#include "cli/capture.h"
#include "cli/entry.h"
#include "cli/startup.h"
#include "executor/frameworks.h"
#include "executor/properties.h"
#include "executor/worker.h"

#include <errno.h>
#include <unistd.h>

const char host_anchor;

static int run_after_separator(struct entry_call call)
{
    entry_prepare(call.argc, call.argv);
    return entry_run(call);
}

/* bediv has not seen the start of a program that has it in a shared object. */
static bool has_unseen_separator(void)
{
    CLEANUP(text_free) struct text words = {0};
    return !startup_folder() &&
           file_read("/proc/self/cmdline", INT32_MAX, &words, &(struct error){0}) &&
           memmem(words.data, words.size, "\0" STARTUP_SEPARATOR, sizeof STARTUP_SEPARATOR + 1);
}

int host_command_line(int argc, char **argv)
{
    properties_note_use();
    entry_prepare(argc, argv);
    int earlier = call_log_begin("");
    return earlier >= 0 ? earlier
                        : call_log_end(takeover_is_active()
                                           ? takeover_at_call(NULL)
                                           : entry_run((struct entry_call){argc, argv, true}));
}

static int run_captured(struct entry_call call, struct text *output)
{
    struct text errors = {0};
    struct capture of_output = capture_begin(STDOUT_FILENO);
    struct capture of_errors = capture_begin(STDERR_FILENO);
    int status = entry_run(call);
    capture_end(&of_errors, &errors);
    capture_end(&of_output, output);
    if (status == STATUS_PASSED) {
        text_flush(output, stdout);
        text_flush(&errors, stderr);
    }
    text_puts(output, text_view(&errors).data);
    text_free(&errors);
    return status;
}

static int run_test(const char *property, struct text *output)
{
    if (has_unseen_separator())
        return (int)error_printf(STARTUP_SEPARATOR " needs bediv in the program itself, linked by "
                                                   "bediv-cc or with -Wl,-u,bd_impl_link_preinit");
    char *argv[] = {"bd_test", "test", "--", (char *)property, NULL};
    AUTO_FREE char *test = output ? text_format("%s", "") : frameworks_current_test();
    CLEANUP(strings_free)
    struct strings prefix = startup_folder() ? startup_prefix(test) : (struct strings){0};
    struct entry_call call = {property ? 4 : 2, argv, false, prefix};
    return output ? run_captured(call, output) : entry_run(call);
}

int host_test(const char *property, struct text *output)
{
    entry_prepare(1, &program_invocation_name);
    int earlier = call_log_begin(property ? property : "test");
    return earlier >= 0 ? earlier
                        : call_log_end(takeover_is_active() ? takeover_at_call(property)
                                                            : run_test(property, output));
}

int bd_impl_test(const char *property, const char **report)
{
    MSAN_IN_ENGINE;
    static struct text output;
    output.size = 0;
    int status = host_test(property, &output);
    while (view_ends_with(text_view(&output), "\n"))
        output.size--;
    text_puts(&output, "");
    *report = output.data;
    msan_unpoison(output.data, output.size + 1);
    return status == STATUS_ERROR && strstr(*report, "so nothing was tested") &&
                   strstr(*report, CASE_NOT_SKIPPED)
               ? BD_IMPL_ALL_SKIPPED
               : status;
}

/* The C library has not yet set `environ`. */
void bd_impl_at_start(int argc, char **argv, char **environment)
{
    MSAN_IN_ENGINE;
    environ = environ ? environ : environment;
    crash_handler_note_sanitizers();
    startup_note(argc, argv);
    relaunch_at_start(entry_run);
}

void bd_impl_before_main(int argc, char **argv, void (*construct_rest)(int, char **),
                         main_function *own_main)
{
    int separator = startup_find_separator(argc, argv);
    if (!separator)
        return;
    construct_rest(argc, argv);
    MSAN_IN_ENGINE;
    properties_note_use();
    if (!own_main && separator > 1)
        exit((int)error_printf(
            "this program has bediv's main, so nothing goes before " STARTUP_SEPARATOR));
    entry_fill_closed_streams();
    takeover_start(argc, argv, separator, own_main, run_after_separator);
}
