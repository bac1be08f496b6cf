#include "compare/tables.h"

#include <math.h>

static void add_ratio(struct table *table, double ratio, const char *mark)
{
    if (isfinite(ratio))
        table_cell(table,
                   ratio < 100 && (ratio >= 0.01 || ratio == 0) ? "%.2fx%s"
                   : ratio < 1                                  ? "%.1gx%s"
                                                                : "%.0fx%s",
                   ratio, mark);
    else
        table_cell(table, "-");
}

static void add_pairing(struct table *table, struct pairing pairing)
{
    const struct contrast *contrast = &pairing.contrast;
    bool is_significant = contrast->p < STATISTICS_ALPHA;
    if (isnan(contrast->p))
        return;
    add_ratio(table, pairing.ratio, "");
    table_cell(table, "%.2f", contrast->a12);
    table_cell(table, contrast->p < 0.0005 ? "%s%.0e" : "%s%.3f", is_significant ? "*" : "",
               contrast->p)
        ->is_strong = is_significant;
}

void tables_add_measure(struct table *table, const struct study *study,
                        const struct subject *subject, const struct measure *measure,
                        const char *heading)
{
    static const char *const columns[] = {"Median", "Interval", "Ratio", "A12", "p"};
    table_row(table, ROW_HEADING, "%s", heading);
    for (size_t i = 0; i < LENGTH(columns); i++)
        table_cell(table, "%s", columns[i]);
    for (size_t i = 0; i < study->strategies.count; i++) {
        const struct arm *arm = &subject->arms[i];
        if (!arm->count)
            continue;
        struct middle middle = arm_middle(arm, measure, INFINITY);
        table_row(table, ROW_PLAIN, "%s", arm->strategy);
        table_cell(table, "%s", measure_show(middle.median, measure->look).text);
        if (!isnan(middle.median))
            table_cell(table, "%s-%s", measure_show(middle.low, measure->look).text,
                       measure_show(middle.high, measure->look).text);
        if (i != subject->baseline)
            add_pairing(table, arm_against(arm, &subject->arms[subject->baseline], measure));
    }
}

void tables_add_context(struct table *table, const struct study *study,
                        const struct subject *subject)
{
    table_row(table, ROW_HEADING, "Medians");
    for (size_t id = MEASURE_RUNS; id < MEASURE_COUNT; id++)
        table_cell(table, "%s", measures[id].brief);
    for (const struct arm *arm = subject->arms; arm < subject->arms + study->strategies.count;
         arm++) {
        if (!arm->count)
            continue;
        table_row(table, ROW_PLAIN, "%s", arm->strategy);
        for (const struct measure *each = &measures[MEASURE_RUNS]; each < measures + MEASURE_COUNT;
             each++)
            table_cell(table, "%s",
                       measure_show(arm_middle(arm, each, INFINITY).median, each->look).text);
    }
}

static void add_finding(struct table *table, const struct study *study,
                        const struct subject *subject, const char *id)
{
    struct detection any = {0};
    table_row(table, ROW_HEADING, "%s", id);
    table_cell(table, "Mean time");
    table_cell(table, "Mean run");
    table_cell(table, "Found in");
    for (const struct arm *arm = subject->arms; arm < subject->arms + study->strategies.count;
         arm++) {
        struct detection detection = arm_detection(arm, id);
        if (!arm->count)
            continue;
        any = detection.trials ? detection : any;
        table_row(table, ROW_PLAIN, "%s", arm->strategy);
        table_cell(table, "%s", measure_show(detection.mean_seconds, LOOK_SECONDS).text);
        table_cell(table, "%s", measure_show(detection.mean_run, LOOK_COUNT).text);
        table_cell(table, "%zu of %zu", detection.trials, arm->count);
    }
    const struct failure *failure = any.failure;
    if (failure && failure->cause.size)
        table_row(table, ROW_REMARK, "%.*s%s%s", (int)MIN(strcspn(failure->cause.data, "\n"), 200),
                  failure->cause.data, *failure->place ? ", at " : "", file_name(failure->place));
}

void tables_add_findings(struct table *table, const struct study *study,
                         const struct subject *subject)
{
    for (size_t i = 0; i < subject->finding_ids.count; i++)
        add_finding(table, study, subject, subject->finding_ids.items[i]);
    if (!subject->finding_ids.count)
        table_row(table, ROW_REMARK, "No trial found a failure.");
}

/* Returns whether it left out a subject, for lack of a ratio above 0. */
static bool add_mean_ratio(struct table *table, const struct study *study, size_t strategy,
                           const struct measure *measure)
{
    double sum = 0;
    size_t count = 0;
    for (const struct subject *each = study->subjects;
         each < study->subjects + study->subject_count; each++) {
        double ratio = arm_middle(&each->arms[strategy], measure, INFINITY).median /
                       arm_middle(&each->arms[study->baseline], measure, INFINITY).median;
        sum += isnormal(ratio) ? log(ratio) : 0;
        count += isnormal(ratio) ? 1 : 0;
    }
    bool is_partial = count && count < study->subject_count;
    add_ratio(table, count ? exp(sum / (double)count) : NAN, is_partial ? "'" : "");
    return is_partial;
}

void tables_add_summary(struct table *table, const struct study *study)
{
    static const enum measure_id shown[] = {
        MEASURE_DIVERSE,     MEASURE_B0,          MEASURE_B1,  MEASURE_B2,
        MEASURE_WELL_TESTED, MEASURE_INPUT_BYTES, MEASURE_RUNS};
    bool is_partial = false;
    table_row(table, ROW_HEADING, "Against %s", study->strategies.items[study->baseline]);
    for (size_t i = 0; i < LENGTH(shown); i++)
        table_cell(table, "%s", measures[shown[i]].brief);
    for (size_t strategy = 0; strategy < study->strategies.count; strategy++) {
        if (strategy == study->baseline)
            continue;
        table_row(table, ROW_PLAIN, "%s", study->strategies.items[strategy]);
        for (size_t i = 0; i < LENGTH(shown); i++)
            is_partial |= add_mean_ratio(table, study, strategy, &measures[shown[i]]);
    }
    if (is_partial)
        table_row(table, ROW_REMARK, "' leaves out a subject on which a median is 0 or missing.");
}

static void count_trials(const struct study *study, const struct subject *subject, size_t *fewest,
                         size_t *most)
{
    for (const struct arm *arm = subject->arms; arm < subject->arms + study->strategies.count;
         arm++) {
        *fewest = arm->count ? MIN(*fewest, arm->count) : *fewest;
        *most = MAX(*most, arm->count);
    }
}

char *tables_describe_trials(const struct study *study, const struct subject *subject)
{
    static const struct measure time = {.field = STAT_seconds};
    const struct arm *baseline = &subject->arms[subject->baseline];
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    struct text text = {0};
    count_trials(study, subject, &fewest, &most);
    if (fewest < most)
        text_printf(&text, "%zu to ", fewest);
    text_printf(&text, "%zu trial%s of each strategy, set against %s's of %s", most,
                most == 1 ? "" : "s", baseline->strategy,
                units_duration(arm_middle(baseline, &time, INFINITY).median).text);
    return text.data;
}

static bool has_enough_trials(const struct study *study, const struct subject *subject)
{
    for (size_t i = 0; i < study->strategies.count; i++)
        if (i != subject->baseline && subject->arms[i].count &&
            !statistics_suffice(subject->arms[i].count, subject->arms[subject->baseline].count))
            return false;
    return true;
}

void tables_explain(const struct study *study, struct strings *sentences)
{
    size_t fewest = SIZE_MAX;
    size_t most = 0;
    bool suffices = true;
    for (size_t i = 0; i < study->subject_count; i++) {
        count_trials(study, &study->subjects[i], &fewest, &most);
        suffices &= has_enough_trials(study, &study->subjects[i]);
    }
    struct sample smallest = {memory_zeroed(fewest, sizeof(double)), fewest};
    double confidence = MIN(sample_middle(&smallest).confidence, 0.95);
    free(smallest.values);
    strings_add(sentences,
                text_format("An interval holds the true median with at least %.0f%% confidence.",
                            floor(100 * confidence)));
    strings_add(sentences,
                text_format("A12 is the chance that a trial is above one of the baseline's."));
    strings_add(
        sentences,
        text_format("p is from the two-sided Mann-Whitney U test, and * marks one below %g.",
                    STATISTICS_ALPHA));
    if (!suffices)
        strings_add(
            sentences,
            text_format("There are too few trials for any p to be below %g; 5 of each would do.",
                        STATISTICS_ALPHA));
    strings_add_all(sentences, &study->cautions);
}
