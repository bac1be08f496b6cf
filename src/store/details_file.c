#include "store/details_file.h"

#include "base/json.h"
#include "details/operands.h"
#include "store/stats.h"
#include "store/workdir.h"

#include <inttypes.h>
#include <math.h>

enum { DETAILS_FORMAT = 1, LARGEST_FILE = 256 << 20, MOST_VALUES = 100 };

static void format_label(const struct label_summary *label, struct text *out)
{
    text_puts(out, "\n    {\"label\": ");
    text_json(out, label->text);
    if (label->is_maximum) {
        text_printf(out, isfinite(label->best) ? ", \"maximum\": %.17g}" : ", \"maximum\": \"%g\"}",
                    label->best);
        return;
    }
    text_printf(out, ", \"distinct\": %zu, \"values\": [", label->value_count);
    for (size_t i = 0; i < MIN(label->value_count, MOST_VALUES); i++)
        text_printf(out, "%s{\"value\": %" PRId64 ", \"runs\": %" PRIu64 "}", i ? ", " : "",
                    label->values[i].value, label->values[i].runs);
    text_puts(out, "]}");
}

static void format_generator(const struct search *search, struct text *out)
{
    const struct feedback *feedback = &search->feedback;
    struct progress progress = search_progress(search);
    text_printf(out, "{\"runs\": %" PRIu64 ", \"over_budget\": %" PRIu64 ",", progress.runs,
                progress.over_budget);
    generated_format(search->generated, search->settings->jobs, out);
    text_puts(out, ",\n  \"events\": [");
    struct label_summary label;
    for (size_t i = 0; labels_summarise(feedback->labels, feedback->objectives, i, &label); i++) {
        text_puts(out, i ? "," : "");
        format_label(&label, out);
        free(label.values);
    }
    text_puts(out, "]}");
}

bool details_file_write(const char *folder, uint64_t build, const struct search *search,
                        const struct tested_lines *changes, struct error *error)
{
    struct text out = {0};
    text_printf(&out, "{\n  \"format\": %d,\n  \"details_of\": \"%016" PRIx64 "\",\n",
                DETAILS_FORMAT, build);
    if (changes) {
        text_puts(&out, "  \"changes\": ");
        tested_lines_format(changes, &out);
        text_puts(&out, ",\n");
    }
    text_puts(&out, "  \"generator\": ");
    format_generator(search, &out);
    text_puts(&out, ",\n  \"examples\": ");
    examples_format(&search->examples, &search->branches, &search->counts, WELL_TESTED_TRACES,
                    &out);
    text_puts(&out, ",\n  \"operands\": ");
    operands_format(&search->feedback, &out);
    text_puts(&out, "\n}\n");
    return workdir_write(folder, WORKDIR_DETAILS, &out, error);
}

struct view details_file_read(const char *folder, uint64_t build, struct text *text)
{
    AUTO_FREE char *path = workdir_path(folder, WORKDIR_DETAILS);
    if (!file_is_regular(path) || !file_read_text(path, LARGEST_FILE, text, &(struct error){0}))
        return view_of("");
    struct view json = json_root(text_view(text), &(size_t){0});
    uint64_t own = 0;
    view_to_number(json_unquoted(json_member(json, "details_of")), 16, &own);
    return json_count_in(json, "format") == DETAILS_FORMAT && (!build || own == build)
               ? json
               : view_of("");
}
