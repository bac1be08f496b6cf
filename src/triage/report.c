#include "triage/report.h"

#include "base/units.h"
#include "executor/program/command.h"
#include "triage/findings.h"
#include "triage/listing.h"

enum { INPUT_SHOWN = 8 << 10 };

/* ---- A case ---- */

void report_verdict(const bd_case *c, enum verdict verdict, struct text *out)
{
    CLEANUP(text_free) struct text line = {0};
    if (verdict == VERDICT_VALID)
        text_puts(&line, "valid");
    else if (verdict == VERDICT_INVALID)
        text_printf(&line, "invalid: %s assumes %s", c->rejected_at, c->rejected_for);
    else
        text_printf(&line, "invalid: more than %zu choices (--max-choices)", c->budget.choices);
    text_show(out, line.data, line.size);
}

static void add_section(struct text *out, const char *heading, struct view body)
{
    if (body.size) {
        text_printf(out, "%s:\n", heading);
        text_show_block(out, body.data, body.size);
    }
}

void report_stack(const struct stack *stack, struct text *out)
{
    CLEANUP(text_free) struct text frames = {0};
    stack_format(stack, &frames);
    add_section(out, "stack", text_view(&frames));
}

void report_failed_allocation(const struct record *record, struct text *out)
{
    const struct record_state *state = record->state;
    struct choices choices = record_choices(record);
    if (!state->failed_site)
        return;
    AUTO_FREE struct backtrace *frames = memory_zeroed(1, sizeof *frames);
    for (size_t i = 0; i < MIN(state->failed_depth, RECORD_MAX_FRAMES); i++)
        backtrace_add(frames, (uintptr_t)state->failed_at[i] - 1);
    CLEANUP(stack_free) struct stack stack = stack_resolve(frames);
    CLEANUP(text_free) struct text lines = {0};
    stack_format(&stack, &lines);
    long long ordinal = choices_failing_allocation(&choices);
    AUTO_FREE char *heading = text_format("allocation %lld%s made to fail, at", llabs(ordinal),
                                          ordinal < 0 ? " and all later ones were" : " was");
    add_section(out, heading, text_view(&lines));
}

static void add_input(const struct record *record, struct text *out)
{
    struct view input = record_input(record);
    size_t size = record->state->input_size;
    text_printf(out, "input (%s byte%s):\n", units_count(size).text, size == 1 ? "" : "s");
    text_show_input(out, input.data, MIN(input.size, INPUT_SHOWN));
    if (size > INPUT_SHOWN)
        text_printf(out, "    ... and %s more\n", units_count(size - INPUT_SHOWN).text);
}

/* A property that has an input or notes is better known by those. */
static void add_draws(const struct record *record, const struct explanation *explanation,
                      struct text *out)
{
    bool stands_in = !record->state->has_input && !record->state->notes_size;
    CLEANUP(text_free) struct text list = {0};
    listing_add_draws(record, explanation, !stands_in, &list);
    add_section(out, stands_in ? "draws" : "draws that do not matter", text_view(&list));
}

void report_draws(const struct record *record, struct text *out)
{
    add_draws(record, NULL, out);
}

static void add_case(const struct record *record, const struct explanation *explanation,
                     struct text *out)
{
    CLEANUP(text_free) struct text arguments = {0};
    listing_add_arguments(record, explanation, &arguments);
    report_failed_allocation(record, out);
    add_section(out, "arguments", text_view(&arguments));
    if (record->state->has_input)
        add_input(record, out);
    add_section(out, "notes", record_notes(record));
    add_draws(record, explanation, out);
}

void report_case(const struct record *record, struct text *out)
{
    add_case(record, NULL, out);
}

/* ---- A failure ---- */

void report_format_replay(const struct invocation *harness, const char *options,
                          const char *case_path, struct text *out)
{
    text_shell(out, harness->path);
    strings_format_shell(&harness->prefix, out);
    text_puts(out, " replay ");
    text_shell(out, case_path);
    text_puts(out, options);
    strings_format_shell(&harness->subject, out);
}

/* A program that changes its input gets a new copy each time. */
static void add_program_command(const struct strings *command, const char *case_path,
                                bool spoils_input, struct text *out)
{
    AUTO_FREE char *input = file_beside(case_path, FINDING_INPUT);
    AUTO_FREE char *folder = file_beside(case_path, FINDING_COPY);
    struct view suffix = program_command_suffix(command);
    AUTO_FREE char *copy = text_format("%s/" FINDING_INPUT, folder);
    AUTO_FREE char *named = text_format("%s%.*s", copy, (int)suffix.size, suffix.data);
    spoils_input |= file_is_folder(folder);
    const char *const steps[][2] = {
        {"rm -rf ", folder}, {" && mkdir ", folder}, {" && cp ", input}, {" ", named}};
    for (size_t i = 0; spoils_input && i < LENGTH(steps); i++) {
        text_puts(out, steps[i][0]);
        text_shell(out, steps[i][1]);
    }
    text_puts(out, spoils_input ? " && " : "");
    program_command_format(command, spoils_input ? copy : input, out);
}

static char *replay_command(const struct invocation *harness, const char *case_path,
                            bool spoils_input)
{
    if (!harness->path)
        return text_format("run this test again; it starts with %s", case_path);
    struct text out = {0};
    struct strings command = program_command_of(&harness->subject);
    if (file_is_folder(harness->folder)) {
        text_puts(&out, "cd ");
        text_shell(&out, harness->folder);
        text_puts(&out, " && ");
    }
    if (command.count)
        add_program_command(&command, case_path, spoils_input, &out);
    else
        report_format_replay(harness, "", case_path, &out);
    return out.data;
}

char *report_replay_command(const struct invocation *harness, const char *case_path)
{
    return replay_command(harness, case_path, false);
}

/* That section is the last. */
void report_change_replay(struct text *report, const char *command)
{
    const char *last = NULL;
    for (const char *at = report->data; at && (at = strstr(at, "\nreplay:\n")); at++)
        last = at;
    if (!last)
        return;
    report->size = (size_t)(last + 1 - report->data);
    add_section(report, "replay", view_of(command));
}

struct casefile report_casefile(const struct worker *worker, const char *id)
{
    struct casefile file =
        casefile_of_record(worker_record(worker), worker->context.settings->property->name);
    snprintf(file.finding, sizeof file.finding, "%s", id);
    return file;
}

void report_failure(const struct report *report, struct text *out)
{
    const struct failure *failure = report->failure;
    const struct worker *worker = report->worker;
    const struct exec_settings *settings = worker->context.settings;
    CLEANUP(text_free) struct text text = {0};
    text_printf(&text, "%s in property %s\n", failure->id, settings->property->name);
    text_printf(&text, "cause: %s\n", failure->cause.data);
    if (*failure->place)
        text_printf(&text, "place: %s\n", failure->place);
    if (report->shrunk)
        text_printf(&text, "shrunk: in %s run%s%s\n", units_count(report->shrunk->runs).text,
                    report->shrunk->runs == 1 ? "" : "s",
                    report->shrunk->is_complete
                        ? ""
                        : ", until the budget ran out; the command shrink goes on");
    if (report->explanation)
        text_printf(&text,
                    "varied: all that is marked " LISTING_FREE " took other values in %zu runs, "
                    "and each failed in this way\n",
                    report->explanation->runs);
    if (!report->reproducible)
        text_puts(&text,
                  "warning: this case has not failed in the same way in a fresh process. The "
                  "failure may need earlier cases, or chance.\n");
    text_show(out, text.data, text.size);
    report_stack(&failure->stack, out);
    add_case(worker_record(worker), report->explanation, out);
    add_section(out, "last output", text_view(&worker->process.output));
    AUTO_FREE char *program = settings->has_command_line ? file_this_program() : NULL;
    AUTO_FREE char *path = file_absolute(report->case_path);
    AUTO_FREE char *folder = file_absolute(settings->start_folder ? settings->start_folder : ".");
    AUTO_FREE char *command =
        replay_command(&(struct invocation){program, folder, settings->prefix, settings->subject},
                       path, worker->context.slot->has_spoilt_input);
    add_section(out, "replay", view_of(command));
}

static bool write_beside(const char *case_path, const char *name, struct view contents,
                         struct error *error)
{
    AUTO_FREE char *path = file_beside(case_path, name);
    return file_write_synced(path, contents.data, contents.size, error);
}

/* A whole program may need a copy whose name has a certain ending. */
bool report_save(const char *case_path, const struct worker *worker, const struct text *report,
                 struct error *error)
{
    const struct record *record = worker_record(worker);
    struct strings command = program_command_of(&worker->context.settings->subject);
    struct view suffix = program_command_suffix(&command);
    AUTO_FREE char *copy = text_format(FINDING_INPUT "%.*s", (int)suffix.size, suffix.data);
    AUTO_FREE char *folder = file_beside(case_path, FINDING_COPY);
    return (!worker->context.slot->has_spoilt_input || file_make_folder(folder, error)) &&
           (!record->state->has_input ||
            write_beside(case_path, FINDING_INPUT, record_input(record), error)) &&
           (!suffix.size || write_beside(case_path, copy, record_input(record), error)) &&
           write_beside(case_path, FINDING_REPORT, text_view(report), error);
}
