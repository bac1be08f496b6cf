#include "merge/merged.h"

#include "store/workdir.h"

/* ---- The trace counts ---- */

/* One campaign's counts stay as they are, and so exact. */
static bool add_counts(struct merged *merged, const struct input *input, struct error *error)
{
    struct counts_merge *merge = &merged->merge;
    AUTO_FREE char *path = workdir_path(input->folder, WORKDIR_COUNTS);
    struct text *file = &merged->counts;
    file->size = 0;
    return file_read(path, COUNTS_FILE_MAX_SIZE, file, error) &&
           ((merged->counted == 1
                 ? counts_file_restore(text_view(file), input->file.build, &merge->tally,
                                       &merge->branches, error)
                 : counts_merge_add(merge, text_view(file), input->file.build, error)) ||
            error_set(error, "%s %s", path, error->message));
}

static bool merge_counts(struct merged *merged, struct error *error)
{
    const struct inputs *inputs = &merged->inputs;
    for (size_t i = 0; i < inputs->count; i++)
        if (input_counts(&inputs->items[i]) && !add_counts(merged, &inputs->items[i], error))
            return false;
    if (merged->counted == 1) {
        counts_file_add_saved(text_view(&merged->counts), &merged->merge.branches,
                              &merged->merge.saved);
        return true;
    }
    counts_merge_finish(&merged->merge);
    text_free(&merged->counts);
    FILE *stream = open_memstream(&merged->counts.data, &merged->counts.size);
    if (stream)
        counts_file_write(&merged->merge.counts, &merged->merge.branches, &merged->merge.saved,
                          inputs_first(inputs)->file.build, stream);
    return (stream && fclose(stream) == 0) || error_set(error, "there is no memory for the census");
}

/* ---- The figures ---- */

/* The inputs ran side by side. What is new to all of them is new to the one that is least at risk.
 */
static struct stats add_up_stats(const struct merged *merged)
{
    const struct inputs *inputs = &merged->inputs;
    const struct stats *safest = &inputs_first(inputs)->file.stats;
    struct stats stats = {0};
    for (size_t i = 0; i < inputs->session_count; i++)
        stats_add_totals(&stats, &inputs->sessions[i].session->totals, 1);
    double repeats = 0;
    double stable = 0;
    stats.seconds = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        const struct stats *own = &inputs->items[i].file.stats;
        if (!input_counts(&inputs->items[i]))
            continue;
        stats.seconds = MAX(stats.seconds, own->seconds);
        stats.discoveries = MAX(stats.discoveries, own->discoveries);
        safest = own->risk < safest->risk ? own : safest;
        repeats += own->repeats;
        stable += own->repeats * own->stability;
    }
    stats.risk = safest->risk;
    stats.new_branches_per_run = safest->new_branches_per_run;
    stats.stability = repeats > 0 ? MIN(stable / repeats, 1) : 1;
    const struct counts_merge *merge = &merged->merge;
    stats_collect_counts(&stats, trace_counts_sum(&merge->counts, branches_end(&merge->branches)),
                         &merge->counts, &merge->branches);
    stats.saved_only_branches =
        (double)saved_coverage_count_only(&merge->saved, &merge->counts, &merge->branches);
    return stats;
}

/* ---- The findings ---- */

/* Higher is better: it has a report, it fails again, it has been shrunk, and it is short. */
static double merit_of(const struct finding *finding)
{
    AUTO_FREE char *shrunk = workdir_path(finding->folder, FINDING_SHRUNK);
    return 4.0 * file_exists_in(finding->folder, FINDING_REPORT) + 2.0 * finding->reproducible +
           (file_exists(shrunk) ? 1 / (1 + (double)file_size(shrunk)) : 0);
}

/* A finding whose folder the user has removed is left out. */
static void add_finding(struct findings *findings, const struct finding *read)
{
    struct finding *finding = findings_get(findings, read->failure.id);
    if (!finding && file_exists(read->folder)) {
        finding = findings_append(findings, read->failure.id, NULL);
        finding->first = read->first;
        finding->count = 0;
    }
    if (finding && file_exists(read->folder) &&
        (!finding->folder || merit_of(read) > merit_of(finding))) {
        free(finding->folder);
        finding->folder = text_format("%s", read->folder);
        finding->reproducible = read->reproducible;
        finding_set_cause(finding, text_view(&read->failure.cause), view_of(read->failure.place));
    }
    if (finding && read->first.seconds < finding->first.seconds)
        finding->first = read->first;
}

static int by_first_sighting(const void *a, const void *b)
{
    const struct finding *x = a;
    const struct finding *y = b;
    int order = COMPARE(x->first.seconds, y->first.seconds);
    return order ? order : strcmp(x->failure.id, y->failure.id);
}

static void count_sightings(struct findings *findings, const struct session *session)
{
    for (size_t i = 0; i < session->sighting_count; i++) {
        struct finding *finding = findings_get(findings, session->sightings[i].id);
        if (finding)
            finding->count =
                MIN(finding->count + MIN(session->sightings[i].count, INT64_MAX), INT64_MAX);
    }
}

static struct findings gather_findings(const struct inputs *inputs)
{
    struct findings findings = {0};
    for (const struct input *input = inputs->items; input < inputs->items + inputs->count; input++)
        for (size_t i = 0; !input->is_stale && i < input->file.findings.count; i++)
            add_finding(&findings, &input->file.findings.items[i]);
    if (findings.count)
        qsort(findings.items, findings.count, sizeof *findings.items, by_first_sighting);
    for (size_t i = 0; i < inputs->session_count; i++)
        count_sightings(&findings, inputs->sessions[i].session);
    for (size_t i = 0; i < findings.count; i++)
        findings.items[i].count = MAX(findings.items[i].count, 1);
    return findings;
}

/* ---- All together ---- */

/* The first input speaks for all, but for what they may disagree on. */
static struct stats_file merge_files(const struct merged *merged)
{
    const struct inputs *inputs = &merged->inputs;
    struct stats_file file = inputs_first(inputs)->file;
    file.shard = "";
    file.merged = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        const struct stats_file *own = &inputs->items[i].file;
        if (!input_counts(&inputs->items[i]))
            continue;
        file.strategy = strcmp(own->strategy, file.strategy) == 0 ? file.strategy : STRATEGY_MIXED;
        file.stopped_by = own->stopped_by == file.stopped_by ? file.stopped_by : STOP_NONE;
        file.merged += MAX(own->merged, 1);
    }
    file.stats = merged->counted == 1 ? file.stats : add_up_stats(merged);
    file.findings = gather_findings(inputs);
    file.sessions = (struct sessions){0};
    for (size_t i = 0; i < inputs->session_count; i++)
        *sessions_add(&file.sessions, 0) = *inputs->sessions[i].session;
    return file;
}

bool merged_make(struct merged *merged, const struct strings *folders, const char *target,
                 struct error *error)
{
    *merged = (struct merged){0};
    if (!inputs_load(&merged->inputs, folders, target, error))
        return false;
    for (size_t i = 0; i < merged->inputs.count; i++)
        merged->counted += input_counts(&merged->inputs.items[i]);
    counts_merge_init(&merged->merge);
    if (!merge_counts(merged, error))
        return false;
    merged->result =
        (struct result){.file = merge_files(merged), .counts = text_view(&merged->counts)};
    if (merged->counted == 1)
        return result_read_timeline(&merged->result, inputs_first(&merged->inputs)->folder, error);
    result_parse_timeline(&merged->result, view_of(""));
    return true;
}

void merged_free(struct merged *merged)
{
    inputs_free(&merged->inputs);
    counts_merge_free(&merged->merge);
    text_free(&merged->counts);
    findings_free(&merged->result.file.findings);
    free(merged->result.file.sessions.items);
    free(merged->result.timeline);
    free(merged->result.folder);
}
