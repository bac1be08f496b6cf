#include "triage/report.h"

#include "base/file.h"
#include "base/units.h"
#include "triage/draws.h"

#include <stdlib.h>

enum { INPUT_SHOWN = 8 << 10 };

void report_verdict(const bd_case *c, enum verdict verdict, struct text *out)
{
    struct text line = {0};
    if (verdict == VERDICT_VALID)
        text_puts(&line, "valid");
    else if (verdict == VERDICT_INVALID)
        text_printf(&line, "invalid: %s assumes %s", c->rejected_at, c->rejected_for);
    else
        text_printf(&line, "invalid: more than %zu choices (--max-choices)", c->budget);
    text_show(out, line.data, line.size);
    text_free(&line);
}

static void add_section(struct text *out, const char *heading, struct view body)
{
    if (body.size) {
        text_printf(out, "%s:\n", heading);
        text_show_block(out, body.data, body.size);
    }
}

static void add_input(const struct record *record, struct text *out)
{
    struct view input = record_input(record);
    size_t size = record->state->input_size;
    text_printf(out, "input (%s byte%s):\n", units_count(size).text, size == 1 ? "" : "s");
    text_show_block(out, input.data, MIN(input.size, INPUT_SHOWN));
    if (size > INPUT_SHOWN)
        text_printf(out, "    ... and %s more\n", units_count(size - INPUT_SHOWN).text);
}

void report_draws(const struct record *record, struct text *out)
{
    struct text list = {0};
    if (!record->state->has_input && !record->state->notes_size)
        draws_format(record, &list);
    add_section(out, "draws", (struct view){list.data, list.size});
    text_free(&list);
}

void report_case(const struct record *record, struct text *out)
{
    if (record->state->has_input)
        add_input(record, out);
    add_section(out, "notes", record_notes(record));
    report_draws(record, out);
}

/* `program` is NULL if the harness has no command line. */
static void add_replay(const char *program, const struct strings *subject, const char *case_path,
                       struct text *out)
{
    char *path = file_absolute(case_path);
    struct text command = {0};
    if (program) {
        text_shell(&command, program);
        text_puts(&command, " replay ");
        text_shell(&command, path);
        for (size_t i = 0; i < subject->count; i++) {
            text_puts(&command, " ");
            text_shell(&command, subject->items[i]);
        }
    } else {
        text_printf(&command, "run this test again; it starts with %s", path);
    }
    add_section(out, "replay", (struct view){command.data, command.size});
    text_free(&command);
    free(path);
}

/* That section is the last. */
void report_change_replay(struct text *report, const char *program, const struct strings *subject,
                          const char *case_path)
{
    const char *last = NULL;
    for (const char *at = report->data; at && (at = strstr(at, "\nreplay:\n")); at++)
        last = at;
    if (!last)
        return;
    report->size = (size_t)(last + 1 - report->data);
    add_replay(program, subject, case_path, report);
}

struct casefile report_casefile(const struct worker *worker)
{
    const struct record *record = &worker->c.record;
    struct casefile file = {worker->settings->property->name, record_choices(record),
                            record->state->has_input, record_input_hash(record)};
    /* The subject may have written over the record. What is still sound is kept. */
    while (!choices_is_sound(&file.choices))
        file.choices.count /= 2;
    return file;
}

void report_failure(const struct report *report, struct text *out)
{
    const struct failure *failure = report->failure;
    const struct worker *worker = report->worker;
    const struct settings *settings = worker->settings;
    struct text text = {0};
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
    text.size = 0;
    stack_format(&failure->stack, &text);
    add_section(out, "stack", (struct view){text.data, text.size});
    text_free(&text);
    report_case(&worker->c.record, out);
    add_section(out, "last output", (struct view){worker->output.data, worker->output.size});
    char *program = settings->argv ? file_this_program() : NULL;
    add_replay(program, &settings->subject, report->case_path, out);
    free(program);
}

static bool write_beside(const char *case_path, const char *name, struct view contents,
                         struct error *error)
{
    char *path = file_beside(case_path, name);
    bool done = file_write(path, contents.data, contents.size, error);
    free(path);
    return done;
}

bool report_save(const char *case_path, const struct record *record, const struct text *report,
                 struct error *error)
{
    return (!record->state->has_input ||
            write_beside(case_path, "input", record_input(record), error)) &&
           write_beside(case_path, "report.txt", (struct view){report->data, report->size}, error);
}

static struct view line_after(const struct text *report, const char *heading)
{
    const char *found = strstr(report->data, heading);
    found = found ? found + strlen(heading) : "";
    return (struct view){found, strcspn(found, "\n")};
}

void report_recall(const char *folder, struct text *report, struct failure *failure)
{
    char *path = text_format("%s/report.txt", folder);
    text_puts(report, "");
    file_read(path, REPORT_MAX_FILE, report, &(struct error){0});
    struct view cause = line_after(report, "\ncause: ");
    struct view place = line_after(report, "\nplace: ");
    text_append(&failure->cause, cause.data, cause.size);
    failure->place = memory_copy(place.data, place.size);
    free(path);
}
