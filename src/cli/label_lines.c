#include "cli/label_lines.h"

#include <inttypes.h>
#include <math.h>

enum { VALUES_SHOWN = 5 };

static double percent_of_runs(const struct snapshot *now, uint64_t runs)
{
    return 100 * (double)runs / (double)MAX(now->progress.runs, 1);
}

static void add_share(double percent, struct text *out)
{
    text_printf(out, "%s%.1f%%", percent > 0 && percent < 0.1 ? "under " : "",
                percent > 0 ? MAX(percent, 0.1) : 0);
}

static void add_events(const struct snapshot *now, const struct label_summary *label,
                       struct text *out)
{
    size_t count = label->value_count;
    text_printf(out, "%s%s value%s", label->is_full ? "over " : "", units_count(count).text,
                count == 1 ? "" : "s");
    for (size_t i = 0; i < MIN(count, VALUES_SHOWN); i++) {
        text_printf(out, "%s %" PRId64 " in ",
                    i                      ? ","
                    : count > VALUES_SHOWN ? ", most often"
                                           : ":",
                    label->values[i].value);
        add_share(percent_of_runs(now, label->values[i].runs), out);
        text_puts(out, i ? "" : " of runs");
    }
}

void label_lines_format(const struct snapshot *now, struct text *out)
{
    const struct feedback *feedback = now->feedback;
    struct label_summary label;
    for (size_t i = 0; labels_summarise(feedback->labels, feedback->objectives, i, &label); i++) {
        text_printf(out, "  %-11s", label.is_maximum ? "maximum" : "event");
        text_show_line(out, label.text);
        text_puts(out, ": ");
        if (label.is_maximum && isnan(label.best))
            text_puts(out, "none, as each score was NaN");
        else if (label.is_maximum)
            text_printf(out, "%.15g%s", label.best,
                        label.is_best_valid ? "" : ", in an invalid case");
        else
            add_events(now, &label, out);
        text_puts(out, "\n");
        free(label.values);
    }
    struct allocation_runs runs = now->progress.allocation_runs;
    if (!runs.asked)
        return;
    text_printf(out, "  %-11sfailed in ", "malloc");
    add_share(percent_of_runs(now, runs.failed), out);
    text_printf(out, " of runs, at %s site%s\n", units_count(runs.sites).text,
                runs.sites == 1 ? "" : "s");
}

void label_lines_warn(const struct snapshot *now)
{
    const struct labels *labels = now->feedback->labels;
    if (labels->has_too_many)
        warning_print("bd_event and bd_maximize have had over %d labels, and the later ones were "
                      "ignored. Put what varies into the value.",
                      LABEL_LIMIT);
    if (labels->has_full_run)
        warning_print("a case had over %d different events, and its later ones were ignored.",
                      EVENT_LOG_ITEMS);
    for (const struct user_label *label = labels->items; label < labels->items + LABEL_LIMIT;
         label++)
        if (label->is_full)
            warning_print(
                "the event '%.*s' has had more values than can be kept, and the later ones were "
                "ignored. Make them coarser, or use bd_maximize.",
                EVENT_LABEL_SIZE - 1, label->text);
}
