#include "cli/libfuzzer/crash_report.h"

#include "base/sha1.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "triage/report.h"

#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INPUT_SHOWN = 256 };

static void add_stack(const struct stack *stack, struct text *out)
{
    for (size_t i = 0; i < stack->depth; i++) {
        const struct stack_frame *frame = &stack->frames[i];
        text_printf(out, "    #%zu 0x%" PRIx64 "%s", i, frame->address,
                    *frame->function ? " in " : "");
        text_show_line(out, frame->function);
        text_puts(out, frame->has_source ? " " : " (");
        text_show_line(out, frame->place);
        text_puts(out, frame->has_source ? "\n" : ")\n");
    }
}

static bool has_written_input(const struct failure *failure)
{
    return failure->kind == FAILURE_CHECK && strcmp(failure->cause.data, TARGET_WROTE_INPUT) == 0;
}

/* The signal that ended the worker where bediv had no handler, or 0. */
static int unhandled_signal(const struct worker *worker)
{
    int status = worker->process.status;
    return WIFSIGNALED(status) && failure_kind_of(worker) == FAILURE_CRASH ? WTERMSIG(status) : 0;
}

static void add_error(const struct libfuzzer_flags *flags, const struct worker *worker,
                      struct text *out)
{
    CLEANUP(failure_free) struct failure failure = failure_examine(worker);
    const struct crash_info *crash = &worker->context.slot->crash;
    const char *summary = failure.kind == FAILURE_TIMEOUT         ? "timeout"
                          : failure.kind == FAILURE_OUT_OF_MEMORY ? "out-of-memory"
                          : failure.kind == FAILURE_EXIT          ? "fuzz target exited"
                          : unhandled_signal(worker) == SIGXFSZ   ? "file size exceeded"
                          : has_written_input(&failure)           ? "overwrites-const-input"
                                                                  : "deadly signal";
    text_printf(out, "==%d== ERROR: libFuzzer: %s", (int)getpid(),
                has_written_input(&failure) ? "fuzz target overwrites its const input" : summary);
    if (failure.kind == FAILURE_TIMEOUT)
        text_printf(out, " after %" PRId64 " seconds", flags->timeout);
    else if (crash->how == CRASH_BY_ALLOCATION)
        text_printf(out, " (malloc(%zu))\n   To change the limit use -malloc_limit_mb=<N>\n",
                    crash->size);
    else if (failure.kind == FAILURE_OUT_OF_MEMORY)
        text_printf(out, " (used: %" PRIu64 "Mb; exceeds: %" PRId64 "Mb)",
                    worker->watchdog.memory_seen >> 20, flags->rss_limit_mb);
    text_puts(out, "\n");
    add_stack(&failure.stack, out);
    if (!failure_kind_is_past_limit(failure.kind)) {
        text_puts(out, "\nNOTE: ");
        text_show_line(out, failure.cause.data);
        text_puts(out, "\n");
    }
    text_printf(out, "SUMMARY: libFuzzer: %s\n", summary);
}

static bool is_sanitizers(const struct worker *worker)
{
    return failure_kind_of(worker) == FAILURE_SANITIZER || worker->context.slot->crash.is_reported;
}

static int status_of(const struct libfuzzer_flags *flags, const struct worker *worker)
{
    enum failure_kind kind = failure_kind_of(worker);
    int status = worker->process.status;
    if (is_sanitizers(worker))
        return WIFEXITED(status) ? MAX(WEXITSTATUS(status), 1) : 1;
    return kind == FAILURE_TIMEOUT               ? (int)flags->timeout_exitcode
           : kind == FAILURE_OUT_OF_MEMORY       ? EXIT_OUT_OF_MEMORY
           : unhandled_signal(worker) == SIGXFSZ ? EXIT_USAGE
                                                 : (int)flags->error_exitcode;
}

/* A sanitizer has printed its own report. */
int crash_report_print(const struct libfuzzer_flags *flags, const struct worker *worker)
{
    int number = unhandled_signal(worker);
    if (number < SIGRTMIN && worker->context.settings->unhandled_signals >> number & 1)
        return -number;
    bool is_reported = is_sanitizers(worker) || failure_kind_of(worker) == FAILURE_LEAK;
    struct text out = {0};
    if (is_reported && !worker->context.settings->shows_stderr)
        text_show(&out, worker->process.output.data, worker->process.output.size);
    if (!is_reported)
        add_error(flags, worker, &out);
    report_failed_allocation(worker_record(worker), &out);
    text_flush(&out, stderr);
    return status_of(flags, worker);
}

static const char *prefix_of(const struct libfuzzer_flags *flags)
{
    return flags->artifact_prefix ? flags->artifact_prefix : "./";
}

static char *artifact_path(const struct libfuzzer_flags *flags, const char *kind,
                           struct view named_by)
{
    return flags->exact_artifact_path
               ? text_format("%s", flags->exact_artifact_path)
               : text_format("%s%s-%s", prefix_of(flags), kind, sha1_of(named_by).digits);
}

/* The bytes alone do not say which allocation is to fail. */
static void save_case(const struct worker *worker, const char *artifact)
{
    AUTO_FREE char *path = text_format("%s.case", artifact);
    CLEANUP(text_free) struct text text = {0};
    struct casefile file = report_casefile(worker, "");
    struct error error;
    casefile_format(&file, &text);
    if (!file_write_synced(path, text.data, text.size, &error)) {
        error_print(&error);
        return;
    }
    text.size = 0;
    text_puts(&text, "To have the same allocation fail, run ");
    text_show_line(&text, path);
    text_puts(&text, "\n");
    text_flush(&text, stderr);
}

bool crash_report_save_artifact(const struct libfuzzer_flags *flags, const char *kind,
                                struct view named_by, struct view contents,
                                const struct worker *worker)
{
    const char *prefix = prefix_of(flags);
    AUTO_FREE char *path = artifact_path(flags, kind, named_by);
    struct text out = {0};
    struct error error;
    bool done = file_write_synced(path, contents.data, contents.size, &error);
    if (!done || contents.size <= INPUT_SHOWN) {
        text_puts(&out, "Input: ");
        text_quote(&out, contents.data, contents.size);
        text_puts(&out, "\n");
    }
    if (done) {
        text_puts(&out, "artifact_prefix='");
        text_show_line(&out, prefix);
        text_puts(&out, "'; Test unit written to ");
        text_show_line(&out, path);
        text_puts(&out, "\n");
    } else {
        error_print(&error);
    }
    text_flush(&out, stderr);
    if (done && worker_record(worker)->state->failed_site)
        save_case(worker, path);
    return done;
}

void crash_report_save_input(const struct libfuzzer_flags *flags, const struct worker *worker)
{
    enum failure_kind kind = failure_kind_of(worker);
    struct view input = record_input(worker_record(worker));
    const char *name = kind == FAILURE_TIMEOUT         ? "timeout"
                       : kind == FAILURE_OUT_OF_MEMORY ? "oom"
                       : kind == FAILURE_LEAK          ? "leak"
                                                       : "crash";
    crash_report_save_artifact(flags, name, input, input, worker);
}

int crash_report_interrupted(void)
{
    if (signals_interrupted() == SIGUSR1 || signals_interrupted() == SIGUSR2) {
        fprintf(stderr,
                "INFO: signal received, trying to exit gracefully\n"
                "==%d== INFO: libFuzzer: exiting as requested\n",
                (int)getpid());
        return 0;
    }
    fprintf(stderr, "==%d== libFuzzer: run interrupted; exiting\n", (int)getpid());
    return EXIT_INTERRUPTED;
}
