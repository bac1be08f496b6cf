/* The command `replay`. The cases run in the command's own process, and nothing is caught, so a
 * debugger stops at the fault. */
#include "base/file.h"
#include "case/debugger.h"
#include "cli/commands/commands.h"
#include "executor/frameworks.h"
#include "executor/properties.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "lineup/lineup.h"
#include "triage/report.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

struct replayer {
    struct exec_settings settings;
    bool updates;
    bool *is_in_case;         /* shared with the parent, if there is one */
    _Atomic bool *has_report; /* shared with the subject's children */
    struct lineup *lineup;
    bd_case c;
    bool checks_leaks;
    enum verdict verdict; /* of the last run */
    bool was_reported;    /* by a sanitizer, in that run */
};

/* ---- Cases that end the process ---- */

static pid_t replaying_process; /* a child of the subject may exit as it likes */

/* A subject that calls exit(0) has failed, and the status must say so. */
__attribute__((destructor)) static void tell_of_exit(void)
{
    if (case_running && getpid() == replaying_process) {
        puts("failed: the subject called exit");
        fflush(stdout);
        debugger_stop();
        _exit(STATUS_FAILED);
    }
}

/* Nothing in a process can see it call _exit(0). So the program goes on in a child, and its parent
 * only waits to pass on its status. A debugger would lose sight of a child, which would also lack
 * the program's other threads. */
static void go_on_in_child(const bool *is_in_case)
{
    fflush(NULL);
    bool may_fork = !usage_is_debugged() && !usage_has_other_threads();
    struct sigaction host;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &host);
    pid_t child = may_fork ? fork() : -1;
    if (child <= 0) {
        if (child == 0)
            prctl(PR_SET_PDEATHSIG, SIGKILL);
        sigaction(SIGCHLD, &host, NULL);
        return;
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    bool is_assertion =
        WIFSIGNALED(status) && WTERMSIG(status) == SIGTRAP && frameworks_raise(SIGTRAP);
    if (*is_in_case && (!status || is_assertion)) {
        puts(is_assertion ? "failed: an assertion of GoogleTest"
                          : "failed: the subject called _exit");
        fflush(stdout);
        _exit(STATUS_FAILED);
    }
    signals_end_like_child(status);
    _exit(WIFEXITED(status) ? WEXITSTATUS(status) : STATUS_FAILED);
}

/* ---- One case ---- */

/* Returns whether it passed. */
static bool run(struct replayer *self, struct source *source, FILE *echo)
{
    *self->has_report = false;
    crash_flag_reports(self->has_report);
    self->c.echo = echo;
    *self->is_in_case = true;
    self->verdict = case_run(&self->c, source);
    *self->is_in_case = false;
    crash_flag_reports(NULL);
    self->was_reported =
        *self->has_report || frameworks_have_raised(SIGTRAP) ||
        (self->checks_leaks && self->verdict < VERDICT_FAILED && leaks_found(NULL));
    return self->verdict < VERDICT_FAILED && !self->was_reported;
}

/* Only the first try shows its input, unless a later one is better or fails. */
static void line_up(struct replayer *self, const struct casefile *file)
{
    struct lineup *lineup = self->lineup;
    bool passes = true;
    lineup_start(lineup, file, *file->finding);
    for (struct source *source; passes && (source = lineup_next(lineup, &self->c));) {
        bool is_first = lineup->best.fit == FIT_UNKNOWN;
        if (source->allocation_list)
            text_print(stdout, "It passes, but allocations may have been renumbered. So others are "
                               "made to fail in its place\n");
        else if (!is_first && self->c.echo)
            text_print(stdout, "The draws differ from those saved, so other line-ups are tried\n");
        passes = run(self, source, is_first ? stdout : NULL);
        if (passes)
            lineup_take(lineup, self->verdict);
    }
    struct lineup_plan plan = lineup->aligner.plan;
    if (!plan.count && !plan.ignores_spans)
        return;
    text_print(stdout, "This one %s\n", passes ? "fits best" : "fails");
    struct text text = {0};
    if (self->c.record.state->has_input || self->c.record.state->notes_size)
        report_case(&self->c.record, &text);
    text_puts(&text, "");
    text_flush(&text, stdout);
}

static enum status print_verdict(const struct replayer *self)
{
    const bd_case *c = &self->c;
    struct view message = record_message(&c->record);
    struct view place = record_place(&c->record);
    struct text text = {0};
    if (self->verdict == VERDICT_MISUSE) {
        struct error error;
        failure_explain_misuse(c, &error);
        return error_print(&error);
    }
    report_draws(&c->record, &text);
    if (self->verdict == VERDICT_FAILED) {
        text_puts(&text, "failed: ");
        text_show(&text, message.data, message.size);
        text_puts(&text, ", at ");
        text_show(&text, place.data, place.size);
    } else if (self->was_reported) {
        text_puts(&text, "failed: a sanitizer or a test framework reported an error");
    } else {
        report_verdict(c, self->verdict, &text);
    }
    text_end_line(&text);
    text_flush(&text, stdout);
    return self->verdict == VERDICT_FAILED || self->was_reported ? STATUS_FAILED : STATUS_PASSED;
}

static enum status judge_fit(enum fit fit, const char *path, const struct casefile *file)
{
    if (fit == FIT_STALE)
        return error_printf("%s is stale: %s. To keep it as it runs now, add --update.", path,
                            lineup_explain(fit, file));
    if (fit == FIT_OTHER_INPUT)
        warning_print("%s: %s. The generator or its words have changed, or it draws twice in one "
                      "expression.",
                      path, lineup_explain(fit, file));
    return STATUS_PASSED;
}

/* The old text stays, as comments. A guess is not saved, as it may be the one that tests nothing.
 */
static bool update(const struct replayer *self, const char *path, const struct casefile *old,
                   struct error *error)
{
    CLEANUP(text_free) struct text before = {0};
    CLEANUP(text_free) struct text text = {0};
    struct casefile file = casefile_of_record(&self->c.record, old->property);
    memcpy(file.finding, old->finding, sizeof file.finding);
    casefile_format(&file, &text);
    if (!file_read_text(path, CASEFILE_MAX_FILE, &before, error))
        return false;
    if (view_starts_with(text_view(&before), text.data))
        return true;
    if (self->lineup->is_ambiguous && self->verdict < VERDICT_FAILED && !self->was_reported &&
        old->version > 1) {
        text_print(stdout, "%s stays as it is: it fits in several ways, and a test tries each\n",
                   path);
        return true;
    }
    casefile_format_former(text_view(&before), "replay --update", &text);
    bool done = file_write(path, text.data, text.size, error);
    if (done)
        text_print(stdout, "Updated %s\n", path);
    return done;
}

static enum status run_case(struct replayer *self, const char *path, const struct casefile *file)
{
    const struct exec_settings *settings = &self->settings;
    CLEANUP(shared_free) struct shared shared = {0};
    struct budget budget =
        worker_budget(settings, settings->max_choices + choices_cost(&file->choices));
    budget.is_unbounded = *file->finding;
    self->c = (bd_case){.property = settings->property,
                        .record = record_create(&shared, budget.ceiling),
                        .budget = budget,
                        .words = settings->words,
                        .spec = settings->spec,
                        .keep_notes = true,
                        .keeps_outline = true};
    text_print(stdout, "Replaying %s (property %s)\n", path, settings->property->name);
    struct leaks leaks = settings->ignores_leaks ? (struct leaks){0} : leaks_create(&shared);
    self->checks_leaks = leaks.checks == LEAKS_CHECKED && !leaks.has_others;
    line_up(self, file);
    enum status status = print_verdict(self);
    record_print_warning(&self->c.record);
    struct error error;
    if (self->updates && status != STATUS_ERROR && !update(self, path, file, &error))
        status = error_print(&error);
    else if (!self->updates && status == STATUS_PASSED)
        status = judge_fit(self->lineup->best.fit, path, file);
    case_free(&self->c);
    return status;
}

static enum status replay_file(struct replayer *self, const char *path)
{
    struct exec_settings *settings = &self->settings;
    CLEANUP(casefile_free) struct casefile file = {0};
    struct error error;
    if (!casefile_read(&file, path, &error)) {
        bool is_input = target_exists() && !settings->executor->prepare && file_exists(path) &&
                        !casefile_is_at(path);
        return error_printf("%s%s", error.message,
                            is_input ? ". To run an input, leave out the word replay." : "");
    }
    settings->property = properties_find(file.property, &error);
    if (!settings->property || !target_load_generator(&file, settings->spec, &error))
        return error_printf("%s: %s", path, error.message);
    settings->executor->set_up(settings, NULL);
    return run_case(self, path, &file);
}

enum status command_replay(const struct exec_settings *settings, const struct strings *cases,
                           bool updates)
{
    if (!cases->count)
        return error_printf(
            "replay needs a case, such as bediv-out/PROPERTY/failures/ID/original.case");
    CLEANUP(shared_free) struct shared shared = {0};
    struct replayer self = {*settings, updates, shared_alloc(&shared, sizeof *self.is_in_case),
                            shared_alloc(&shared, sizeof *self.has_report),
                            private_alloc(&shared, sizeof *self.lineup)};
    go_on_in_child(self.is_in_case);
    replaying_process = getpid();
    if (usage_is_debugged())
        debugger_await();
    enum status worst = STATUS_PASSED;
    for (size_t i = 0; i < cases->count; i++) {
        enum status status = replay_file(&self, cases->items[i]);
        worst = MAX(worst, status);
    }
    return worst;
}
