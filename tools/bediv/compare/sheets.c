#include "compare/sheets.h"

#include "compare/figures.h"

#include <inttypes.h>
#include <math.h>

static void add_number(double number, struct text *out)
{
    if (isfinite(number))
        text_printf(out, ",%.12g", number);
    else
        text_puts(out, ",");
}

static void add_name(const char *name, struct text *out)
{
    text_puts(out, ",");
    text_csv(out, name);
}

static void start_row(const struct subject *subject, const struct arm *arm, struct text *out)
{
    text_puts(out, "\n");
    text_csv(out, subject->name);
    add_name(arm->strategy, out);
}

static void add_middle(struct middle middle, struct text *out)
{
    add_number(middle.median, out);
    add_number(middle.low, out);
    add_number(middle.high, out);
}

/* Each adds one arm's rows. */
typedef void filler(const struct study *study, const struct subject *subject, const struct arm *arm,
                    struct text *out);

static void add_trials(const struct study *study, const struct subject *subject,
                       const struct arm *arm, struct text *out)
{
    (void)study;
    for (size_t i = 0; i < arm->count; i++) {
        const struct result *trial = arm->trials[i];
        start_row(subject, arm, out);
        text_printf(out, ",%" PRIu64, trial->file.seed);
        add_name(trial->folder, out);
        add_number(trial->file.stats.seconds, out);
        add_number(trial->file.stats.cpu_seconds, out);
        add_number((double)trial->file.findings.count, out);
        for (size_t id = 0; id < MEASURE_COUNT; id++)
            add_number(measure_at(&measures[id], &trial->file.stats), out);
    }
}

static void add_medians(const struct study *study, const struct subject *subject,
                        const struct arm *arm, struct text *out)
{
    (void)study;
    for (size_t id = 0; id < MEASURE_COUNT; id++) {
        struct middle middle = arm_middle(arm, &measures[id], INFINITY);
        start_row(subject, arm, out);
        text_printf(out, ",%s,%zu", measures[id].key, arm->count);
        add_middle(middle, out);
        add_number(middle.confidence, out);
    }
}

static void add_tests(const struct study *study, const struct subject *subject,
                      const struct arm *arm, struct text *out)
{
    for (const struct arm *other = subject->arms; other < subject->arms + study->strategies.count;
         other++) {
        for (size_t id = 0; other != arm && id < MEASURE_COUNT; id++) {
            struct pairing pairing = arm_against(arm, other, &measures[id]);
            if (isnan(pairing.contrast.p))
                continue;
            start_row(subject, arm, out);
            add_name(other->strategy, out);
            add_name(measures[id].key, out);
            add_number(pairing.ratio, out);
            add_number(pairing.contrast.u, out);
            add_number(pairing.contrast.a12, out);
            add_number(pairing.contrast.p, out);
            add_name(pairing.contrast.is_exact ? "true" : "false", out);
            add_name(pairing.suffices ? "true" : "false", out);
        }
    }
}

static void add_failures(const struct study *study, const struct subject *subject,
                         const struct arm *arm, struct text *out)
{
    (void)study;
    for (size_t i = 0; i < subject->finding_ids.count; i++) {
        struct detection detection = arm_detection(arm, subject->finding_ids.items[i]);
        start_row(subject, arm, out);
        add_name(subject->finding_ids.items[i], out);
        text_printf(out, ",%zu,%zu", arm->count, detection.trials);
        add_number((double)detection.trials / (double)arm->count, out);
        add_number(detection.mean_seconds, out);
        add_number(detection.mean_run, out);
    }
}

static void add_curves(const struct study *study, const struct subject *subject,
                       const struct arm *arm, struct text *out)
{
    struct plot plot = {.x_end = figures_duration(study, subject)};
    for (size_t id = 0; id < MEASURE_RUNS; id++) {
        for (size_t i = 1; i < PLOT_POINTS; i++) {
            start_row(subject, arm, out);
            add_name(measures[id].key, out);
            add_number(plot_x(&plot, i), out);
            add_middle(arm_middle(arm, &measures[id], plot_x(&plot, i)), out);
        }
    }
}

bool sheets_write(const struct study *study, const struct workdir *folder, struct error *error)
{
    static const struct sheet {
        const char *name, *columns;
        filler *fill;
    } sheets[] = {
        {"trials.csv", "seed,folder,seconds,cpu_seconds,failures", add_trials},
        {"medians.csv", "measure,trials,median,low,high,confidence", add_medians},
        {"tests.csv", "against,measure,ratio,u,a12,p,exact,enough_trials", add_tests},
        {"failures.csv", "failure,trials,found,reliability,mean_seconds,mean_run", add_failures},
        {"curves.csv", "measure,seconds,median,low,high", add_curves},
    };
    for (const struct sheet *sheet = sheets; sheet < sheets + LENGTH(sheets); sheet++) {
        struct text csv = {0};
        text_printf(&csv, "subject,strategy,%s", sheet->columns);
        for (size_t id = 0; sheet->fill == add_trials && id < MEASURE_COUNT; id++)
            add_name(measures[id].key, &csv);
        for (const struct subject *each = study->subjects;
             each < study->subjects + study->subject_count; each++)
            for (size_t i = 0; i < study->strategies.count; i++)
                if (each->arms[i].count)
                    sheet->fill(study, each, &each->arms[i], &csv);
        text_puts(&csv, "\n");
        if (!workdir_write(folder->path, sheet->name, &csv, error))
            return false;
    }
    return true;
}
