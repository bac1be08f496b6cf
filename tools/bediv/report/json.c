#include "report/json.h"

#include "base/json.h"
#include "triage/history.h"

#include <inttypes.h>

#define NEXT ",\n  "

enum { REPORT_FORMAT = 1 };

static const char *before_item(size_t index)
{
    return index ? ",\n    {" : "\n    {";
}

static void add_coverage(const struct coverage *total, struct text *out)
{
    text_printf(out, "\"branches\": %zu, \"covered\": %zu, \"rare\": %zu, \"saved_only\": %zu",
                total->branches, total->covered, total->rare, total->saved_only);
}

static void add_file(const struct breakdown *breakdown, const struct breakdown_file *file,
                     struct text *out)
{
    text_puts(out, ",\n     \"functions\": [");
    for (size_t i = 0; i < file->function_count; i++) {
        const struct breakdown_function *function = &breakdown->functions[file->first_function + i];
        json_put_string(out, i ? ",\n      {" : "\n      {", "name", function->name);
        text_printf(out, ", \"line\": %u, \"traces\": %.0f, ", function->line,
                    function->total.most_traces);
        add_coverage(&function->total, out);
        text_puts(out, "}");
    }
    text_puts(out, "],\n     \"lines\": [");
    for (size_t i = 0; i < file->line_count; i++) {
        const struct breakdown_line *line = &breakdown->lines[file->first_line + i];
        text_printf(out, "%s\n      {\"line\": %u, \"traces\": %.0f, \"valid_traces\": %.0f, ",
                    i ? "," : "", line->number, line->total.most_traces,
                    line->total.most_valid_traces);
        add_coverage(&line->total, out);
        text_puts(out, "}");
    }
    text_puts(out, "]");
}

static void add_files(const struct breakdown *breakdown, bool has_lines, struct text *out)
{
    text_puts(out, NEXT "\"files\": [");
    for (size_t i = 0; i < breakdown->file_count; i++) {
        json_put_string(out, before_item(i), "file", breakdown->files[i].path);
        text_puts(out, ", ");
        add_coverage(&breakdown->files[i].total, out);
        if (has_lines)
            add_file(breakdown, &breakdown->files[i], out);
        text_puts(out, "}");
    }
    text_puts(out, "]");
}

static void add_example(const struct example *example, struct text *out)
{
    AUTO_FREE char *command = example_replay_command(example);
    json_put_string(out, "{", "property", example->result->file.property);
    json_put_string(out, ", ", "replay", command ? command : "");
    for (struct view rest = example->json, name, value; json_next_member(&rest, &name, &value);)
        if (!view_is(name, "branches") && !view_is(name, "case"))
            text_printf(out, ", \"%.*s\": %.*s", (int)name.size, name.data, (int)value.size,
                        value.data);
    text_puts(out, "}");
}

static void add_rare_lines(const struct breakdown *breakdown, struct text *out)
{
    text_puts(out, NEXT "\"rare_lines\": [");
    for (size_t i = 0, count = 0; i < breakdown->line_count; i++) {
        const struct breakdown_line *line = &breakdown->lines[i];
        if (!line->total.covered || line->total.most_traces >= breakdown->rare_below)
            continue;
        const struct example *example = breakdown_example_of(breakdown, line);
        json_put_string(out, before_item(count++), "file", line->sites->file);
        text_printf(out, ", \"line\": %u, \"traces\": %.0f", line->number, line->total.most_traces);
        json_put_string(out, ", ", "function", line->sites->function);
        text_puts(out, example ? ", \"input\": " : ", \"input\": null");
        if (example)
            add_example(example, out);
        text_puts(out, "}");
    }
    text_puts(out, "]");
}

static void add_place(const char *before, const struct source_place *place, struct text *out)
{
    json_put_string(out, before, "file", place->file);
    text_printf(out, ", \"line\": %u", place->line);
    json_put_string(out, ", ", "function", place->function);
}

static void add_strings(const char *name, const char *const *strings, size_t count,
                        struct text *out)
{
    text_printf(out, ", \"%s\": [", name);
    for (size_t i = 0; i < count && strings[i]; i++) {
        text_puts(out, i ? ", " : "");
        text_json(out, strings[i]);
    }
    text_puts(out, "]");
}

static void add_blockers(const struct blockers *blockers, struct text *out)
{
    text_puts(out, NEXT "\"blockers\": [");
    for (size_t i = 0; i < blockers->count; i++) {
        const struct blocker *blocker = &blockers->items[i];
        add_place(before_item(i), &blocker->condition, out);
        add_place(", \"target\": {", &blocker->target, out);
        text_printf(out, "}, \"traces\": %.0f, \"lines\": %.1f", blocker->traces, blocker->lines);
        add_strings("functions", blocker->functions, BLOCKER_FUNCTIONS, out);
        if (blocker->value) {
            json_put_string(out, ", \"operands\": {", "value", blocker->value);
            add_strings("against", (const char *const *)blocker->against.items,
                        blocker->against.count, out);
            text_printf(out, ", \"varies\": %s}}", blocker->varies ? "true" : "false");
        } else {
            text_puts(out, ", \"operands\": null}");
        }
    }
    text_puts(out, "]");
}

static void add_findings(const struct analysis *analyses, size_t count, struct text *out)
{
    text_puts(out, NEXT "\"findings\": [");
    for (size_t i = 0, written = 0; i < count; i++) {
        for (size_t j = 0; j < analyses[i].findings.count; j++) {
            const struct finding *finding = &analyses[i].findings.items[j];
            json_put_string(out, before_item(written++), "id", finding->failure.id);
            json_put_string(out, ", ", "kind", failure_kind_name(finding->failure.kind));
            json_put_string(out, ", ", "property", analyses[i].name);
            json_put_string(out, ", ", "folder", finding->folder);
            history_format(finding, ", ", out);
            text_puts(out, "}");
        }
    }
    text_puts(out, "]");
}

static void add_analysis(const struct analysis *self, bool has_lines, struct text *out)
{
    json_put_string(out, NEXT, "warning", self->sites.shortfall ? self->sites.shortfall : "");
    text_printf(out, NEXT "\"coverage\": {\"rare_below\": %.0f, ", self->breakdown.rare_below);
    add_coverage(&self->breakdown.total, out);
    text_puts(out,
              self->details.has_diff ? "}" NEXT "\"changes\": " : "}" NEXT "\"changes\": null");
    if (self->details.has_diff)
        tested_lines_format(&self->details.changes, out);
    add_blockers(&self->blockers, out);
    add_rare_lines(&self->breakdown, out);
    add_files(&self->breakdown, has_lines, out);
}

static void add_property(const struct analysis *self, bool has_lines, struct text *out)
{
    json_put_string(out, "\n  ", "property", self->name);
    json_put_string(out, NEXT, "error", self->error ? self->error : "");
    add_findings(self, 1, out);
    if (!self->result)
        return;
    struct view generator =
        self->details.generator.size ? self->details.generator : view_of("null");
    text_printf(out, NEXT "\"stats\": {\"build\": \"%016" PRIx64 "\"", self->result->file.build);
    stats_format(&self->result->file.stats, 0, ", ", out);
    text_printf(out, "}" NEXT "\"history\": {\"is_running\": %s",
                self->is_running ? "true" : "false");
    builds_format(&self->builds, ", ", out);
    text_printf(out, "}" NEXT "\"generator\": %.*s", (int)generator.size, generator.data);
    add_analysis(self, has_lines, out);
}

void json_format_report(const struct report_data *data, struct text *out)
{
    text_printf(out, "{\n  \"format\": %d", REPORT_FORMAT);
    if (!data->is_project) {
        text_puts(out, ",");
        add_property(data->sum, true, out);
        text_puts(out, "\n}\n");
        return;
    }
    add_findings(data->properties, data->count, out);
    add_analysis(data->sum, true, out);
    text_puts(out, NEXT "\"properties\": [");
    for (size_t i = 0; i < data->count; i++) {
        text_puts(out, i ? ", {" : "{");
        add_property(&data->properties[i], false, out);
        text_puts(out, "}");
    }
    text_puts(out, "]\n}\n");
}
