/* The command `replay`. It forks nothing and catches nothing, so a debugger stops at the fault. */
#include "case/replay.h"
#include "cli/commands/commands.h"
#include "executor/properties.h"
#include "executor/target.h"
#include "triage/report.h"

#include <unistd.h>

/* A subject that calls exit(0) has failed, and the status must say so. */
__attribute__((destructor)) static void tell_of_exit(void)
{
    if (case_running && case_running->echo) {
        fputs("failed: the subject called exit\n", case_running->echo);
        fflush(case_running->echo);
        _exit(STATUS_FAILED);
    }
}

static void warn_of_drift(const char *path, const struct casefile *file,
                          const struct replay *replay, const struct record *record)
{
    if (file->has_input_hash && record->state->has_input &&
        file->input_hash != record_input_hash(record))
        warning_print("%s no longer makes the input that it was saved with. The generator or its "
                      "words have changed, or it draws twice in one expression.",
                      path);
    else if (replay->unanswered)
        warning_print("%s has no fitting answer for %zu of the draws, which got their simplest "
                      "value. The generator has changed, or the case once ended sooner.",
                      path, replay->unanswered);
}

static enum status print_verdict(const bd_case *c, enum verdict verdict, bool was_reported)
{
    struct view message = record_message(&c->record);
    struct view place = record_place(&c->record);
    struct text text = {0};
    if (verdict == VERDICT_MISUSE) {
        struct error error;
        failure_explain_misuse(c, &error);
        return error_print(&error);
    }
    report_draws(&c->record, &text);
    if (verdict == VERDICT_FAILED) {
        text_puts(&text, "failed: ");
        text_show(&text, message.data, message.size);
        text_puts(&text, ", at ");
        text_show(&text, place.data, place.size);
    } else if (was_reported) {
        text_puts(&text, "failed: a sanitizer reported an error");
    } else {
        report_verdict(c, verdict, &text);
    }
    text_end_line(&text);
    text_flush(&text, stdout);
    return verdict == VERDICT_FAILED || was_reported ? STATUS_FAILED : STATUS_PASSED;
}

static enum status run_case(const struct exec_settings *settings, const bd_impl_property *property,
                            const char *path, const struct casefile *file)
{
    CLEANUP(shared_free) struct shared shared = {0};
    size_t budget = settings->max_choices + choices_cost(&file->choices);
    bd_case c = {.property = property,
                 .record = record_create(&shared, budget),
                 .budget = budget,
                 .words = settings->words,
                 .spec = settings->spec,
                 .keep_notes = true,
                 .echo = stdout};
    text_print(stdout, "Replaying %s (property %s)\n", path, property->name);
    struct replay replay = replay_of(file->choices);
    size_t reports = crash_sanitizer_reports();
    bool checks_leaks = !settings->ignores_leaks && leaks_create(&shared).checks == LEAKS_CHECKED;
    enum verdict verdict = case_run(&c, &replay.source);
    bool was_reported = crash_sanitizer_reports() > reports ||
                        (checks_leaks && verdict < VERDICT_FAILED && leaks_found(NULL));
    enum status status = print_verdict(&c, verdict, was_reported);
    record_print_warning(&c.record);
    warn_of_drift(path, file, &replay, &c.record);
    case_free(&c);
    return status;
}

static enum status replay_file(const struct exec_settings *settings, const char *path)
{
    CLEANUP(casefile_free) struct casefile file = {0};
    struct error error;
    if (!casefile_read(&file, path, &error))
        return error_print(&error);
    const bd_impl_property *property = properties_find(file.property, &error);
    if (property && !target_load_generator(&file, settings->spec, &error))
        property = NULL;
    if (property)
        settings->executor->set_up(settings, NULL);
    else
        error_set(&error, "%s: %s", path, error.message);
    return property ? run_case(settings, property, path, &file) : error_print(&error);
}

enum status command_replay(const struct exec_settings *settings, const struct strings *cases)
{
    if (!cases->count)
        return error_printf(
            "replay needs a case, such as bediv-out/PROPERTY/failures/ID/original.case");
    enum status worst = STATUS_PASSED;

    for (size_t i = 0; i < cases->count; i++) {
        enum status status = replay_file(settings, cases->items[i]);
        worst = MAX(worst, status);
    }
    return worst;
}
