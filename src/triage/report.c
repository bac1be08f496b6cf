#include "triage/report.h"

#include "base/units.h"
#include "executor/program/command.h"
#include "triage/findings.h"

enum { INPUT_SHOWN = 8 << 10, LARGEST_SOURCE = 16 << 20, LONGEST_LINE = 100, WIDEST_COLUMN = 28 };

/* ---- The draws, each beside its line of the source ---- */

/* The source file that was read last. */
struct source_file {
    char *path;
    struct text contents;
};

/* The line at "file:number", or nothing if that cannot be read. */
static struct view line_at(struct source_file *file, const char *place)
{
    char *path = memory_copy(place, (size_t)(strrchr(place, ':') - place));
    if (!file->path || strcmp(path, file->path) != 0) {
        file->contents.size = 0;
        if (!file_read(path, LARGEST_SOURCE, &file->contents, &(struct error){0}))
            file->contents.size = 0;
    }
    free(file->path);
    file->path = path;
    const char *line = file->contents.size ? file->contents.data : "";
    for (unsigned long number = strtoul(strrchr(place, ':') + 1, NULL, 10); number > 1; number--) {
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return view_trim((struct view){line, strcspn(line, "\r\n")});
}

static int text_size(const struct listed_draw *draw)
{
    return (int)strnlen(draw->text, sizeof draw->text);
}

static void add_listed(const struct listed_draw *draws, size_t count, struct text *out)
{
    uintptr_t calls[RECORD_MAX_DRAWS] = {0};
    int width = 0;
    for (size_t i = 0; i < count; i++) {
        calls[i] = draws[i].caller - 1;
        width = MAX(width, MIN(text_size(&draws[i]), WIDEST_COLUMN));
    }
    CLEANUP(stack_free) struct stack places = stack_of_addresses(calls, count);
    struct source_file file = {0};
    for (size_t i = 0; i < count; i++) {
        const struct stack_frame *frame = &places.frames[i];
        struct view line = frame->has_source ? line_at(&file, frame->place) : view_of("");
        text_printf(out, "%-*.*s  %s%s%.*s\n", width, text_size(&draws[i]), draws[i].text,
                    file_name(frame->place), line.size ? ": " : "",
                    (int)MIN(line.size, LONGEST_LINE), line.data);
    }
    free(file.path);
    text_free(&file.contents);
}

/* A case that kept no notes has only its bare choices to show. */
static void add_draws(const struct record *record, struct text *out)
{
    struct choices choices = record_choices(record);
    size_t listed = record->state->draws_listed;
    size_t count = listed ? listed : choices_is_sound(&choices) ? choices.count : 0;
    size_t shown = MIN(count, RECORD_MAX_DRAWS);
    if (listed)
        add_listed(record->draws, shown, out);
    for (size_t i = 0; !listed && i < shown; i++) {
        casefile_format_choice(&choices, i, out);
        text_puts(out, "\n");
    }
    if (shown < count)
        text_printf(out, "... and %zu more\n", count - shown);
}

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

void report_draws(const struct record *record, struct text *out)
{
    CLEANUP(text_free) struct text list = {0};
    if (!record->state->has_input && !record->state->notes_size)
        add_draws(record, &list);
    add_section(out, "draws", (struct view){list.data, list.size});
}

void report_case(const struct record *record, struct text *out)
{
    report_failed_allocation(record, out);
    if (record->state->has_input)
        add_input(record, out);
    add_section(out, "notes", record_notes(record));
    report_draws(record, out);
}

/* ---- A failure ---- */

void report_format_replay(const char *program, const char *options, const struct strings *subject,
                          const char *case_path, struct text *out)
{
    text_shell(out, program);
    text_puts(out, " replay ");
    text_shell(out, case_path);
    text_puts(out, options);
    for (size_t i = 0; i < subject->count; i++) {
        text_puts(out, " ");
        text_shell(out, subject->items[i]);
    }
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

static char *replay_command(const char *folder, const char *program, const struct strings *subject,
                            const char *case_path, bool spoils_input)
{
    if (!program)
        return text_format("run this test again; it starts with %s", case_path);
    struct text out = {0};
    struct strings command = program_command_of(subject);
    if (file_is_folder(folder)) {
        text_puts(&out, "cd ");
        text_shell(&out, folder);
        text_puts(&out, " && ");
    }
    if (command.count)
        add_program_command(&command, case_path, spoils_input, &out);
    else
        report_format_replay(program, "", subject, case_path, &out);
    return out.data;
}

char *report_replay_command(const char *folder, const char *program, const struct strings *subject,
                            const char *case_path)
{
    return replay_command(folder, program, subject, case_path, false);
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
    if (!report->reproducible)
        text_puts(&text,
                  "warning: this case has not failed in the same way in a fresh process. The "
                  "failure may need earlier cases, or chance.\n");
    text_show(out, text.data, text.size);
    report_stack(&failure->stack, out);
    report_case(worker_record(worker), out);
    add_section(out, "last output", text_view(&worker->process.output));
    AUTO_FREE char *program = settings->has_command_line ? file_this_program() : NULL;
    AUTO_FREE char *path = file_absolute(report->case_path);
    AUTO_FREE char *folder = file_absolute(".");
    AUTO_FREE char *command = replay_command(folder, program, &settings->subject, path,
                                             worker->context.slot->has_spoilt_input);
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
