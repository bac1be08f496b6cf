/* The command `merge`. It only adds to its target, and stats.json comes last, so the same command
 * finishes a merge that was cut short. */
#include "base/hash.h"
#include "base/terminal.h"
#include "base/units.h"
#include "campaign/measure.h"
#include "commands.h"
#include "merge/merged.h"
#include "store/branches_csv.h"
#include "store/builds.h"
#include "store/project_folder.h"
#include "sync/shards.h"
#include "triage/history.h"
#include "triage/report.h"

/* ---- The corpus ---- */

/* A case is named by a hash of its text. One that a user has named is given that name. */
static bool find_name(const char *path, uint64_t *name, struct error *error)
{
    enum { DIGITS = 16 };
    struct view stem = {file_name(path), strlen(file_name(path)) - strlen(".case")};
    if (stem.size == DIGITS && view_to_number(stem, 16, name))
        return true;
    CLEANUP(text_free) struct text text = {0};
    bool done = file_read(path, CASEFILE_MAX_FILE, &text, error);
    *name = hash_bytes(text_view(&text).data, text.size, 0);
    return done;
}

/* What `distill` has set aside stays there. */
static bool copy_case(const char *path, const char *out, bool has_spare, struct error *error)
{
    uint64_t name = 0;
    if (!find_name(path, &name, error))
        return false;
    AUTO_FREE char *target = workdir_case_path(out, WORKDIR_CORPUS, name);
    AUTO_FREE char *spare = workdir_case_path(out, WORKDIR_SPARE, name);
    return file_exists(target) || (has_spare && file_exists(spare)) ||
           file_copy(path, target, error);
}

/* A campaign that is still running may supersede a case at any time. */
static bool copy_corpus(const struct input *input, const char *out, struct error *error)
{
    CLEANUP(strings_free) struct strings cases = {0};
    bool has_spare = file_exists_in(out, WORKDIR_SPARE);
    bool done = workdir_list_corpus(input->folder, &cases, error);
    for (size_t i = 0; done && i < cases.count; i++)
        done = copy_case(cases.items[i], out, has_spare, error) || !file_exists(cases.items[i]);
    return done;
}

static bool count_corpus(const char *out, double *count, struct error *error)
{
    CLEANUP(strings_free) struct strings cases = {0};
    bool done = workdir_list_corpus(out, &cases, error);
    *count = (double)cases.count;
    return done;
}

/* ---- The findings ---- */

static bool copy_in(const char *from, const char *to, const char *name, struct error *error)
{
    AUTO_FREE char *source = workdir_path(from, name);
    AUTO_FREE char *target = workdir_path(to, name);
    bool is_kept = view_ends_with(view_of(name), ".case") && file_exists(target);
    CLEANUP(text_free) struct text contents = {0};
    return is_kept || !file_exists(source) ||
           (file_read(source, CASEFILE_MAX_FILE, &contents, error) &&
            file_write_synced(target, contents.data, contents.size, error));
}

static bool copy_report(const char *from, const char *to, const struct stats_file *file,
                        struct error *error)
{
    AUTO_FREE char *source = workdir_path(from, FINDING_REPORT);
    AUTO_FREE char *target = workdir_path(to, FINDING_REPORT);
    AUTO_FREE char *path = workdir_path(to, finding_case_name(to));
    AUTO_FREE char *whole_path = file_absolute(path);
    AUTO_FREE char *command = report_replay_command(&file->harness, whole_path);
    CLEANUP(text_free) struct text report = {0};
    bool done = !file_exists(source) || file_read(source, REPORT_MAX_FILE, &report, error);
    report_change_replay(&report, command);
    return done && (!report.size || file_write_synced(target, report.data, report.size, error));
}

/* The target's own account of a finding stands, unless the other has a shrunk case and it has none.
 */
static bool is_settled(const char *from, const char *to)
{
    return file_exists_in(to, FINDING_REPORT) &&
           (file_exists_in(to, FINDING_SHRUNK) || !file_exists_in(from, FINDING_SHRUNK));
}

static bool copy_finding(const char *from, const char *out, const struct stats_file *file,
                         struct error *error)
{
    AUTO_FREE char *to = text_format("%s/" WORKDIR_FAILURES "/%s", out, file_name(from));
    return is_settled(from, to) ||
           (file_make_folder_synced(to, error) && copy_in(from, to, FINDING_ORIGINAL, error) &&
            copy_in(from, to, FINDING_SHRUNK, error) && copy_in(from, to, FINDING_INPUT, error) &&
            copy_report(from, to, file, error));
}

/* Where its report stands, so does the cause that goes with it. */
static void keep_settled_causes(struct findings *findings, const struct input *target)
{
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        const struct finding *own = findings_get(&target->file.findings, finding->failure.id);
        if (own && is_settled(finding->folder, own->folder))
            finding_set_cause(finding, text_view(&own->failure.cause), view_of(own->failure.place));
    }
}

/* These are of earlier builds, or were saved just before a kill. */
static bool copy_unlisted_findings(const struct input *input, const char *out,
                                   const struct stats_file *file, struct error *error)
{
    CLEANUP(strings_free) struct strings folders = {0};
    bool done = workdir_list_failures(input->folder, &folders, error);
    for (size_t i = 0; done && i < folders.count; i++)
        if (file_is_folder(folders.items[i]) &&
            !findings_get(&file->findings, file_name(folders.items[i])))
            done = copy_finding(folders.items[i], out, file, error);
    return done;
}

static bool join_histories(const struct inputs *inputs, const char *out, struct error *error)
{
    CLEANUP(findings_free) struct findings findings = {0};
    bool done = true;
    for (size_t i = 0; done && i < inputs->count; i++) {
        AUTO_FREE char *parent = workdir_path(inputs->items[i].folder, WORKDIR_FAILURES);
        done = history_load(&findings, parent, error);
    }
    for (size_t i = 0; done && i < findings.count; i++) {
        AUTO_FREE char *to =
            text_format("%s/" WORKDIR_FAILURES "/%s", out, findings.items[i].failure.id);
        done = !file_is_folder(to) || history_save(&findings.items[i], to, error);
    }
    return done;
}

static bool copy_files(const struct inputs *inputs, struct stats_file *file, const char *out,
                       struct error *error)
{
    bool done = true;
    for (size_t i = 0; i < inputs->count; i++)
        if (inputs->items[i].is_target)
            keep_settled_causes(&file->findings, &inputs->items[i]);
    for (size_t i = 0; done && i < file->findings.count; i++)
        done = copy_finding(file->findings.items[i].folder, out, file, error);
    for (size_t i = 0; done && i < inputs->count; i++) {
        const struct input *input = &inputs->items[i];
        done = input->is_target ||
               (copy_unlisted_findings(input, out, file, error) && copy_corpus(input, out, error));
    }
    return done && join_histories(inputs, out, error) &&
           count_corpus(out, &file->stats.corpus, error);
}

/* ---- The figures ---- */

static bool set_stale_figures_aside(const struct inputs *inputs, struct builds *builds,
                                    const char *out, struct error *error)
{
    for (size_t i = 0; i < inputs->count; i++) {
        if (!inputs->items[i].is_stale || !inputs->items[i].is_target)
            continue;
        AUTO_FREE char *place = builds_set_figures_aside(builds, out, error);
        if (!place)
            return false;
        warning_print("%s held a merge of another build, whose figures are now in %s", out, place);
    }
    return true;
}

/* They are of one session, so they cannot be added up: those of the most runs stand for all. */
static bool copy_details(const struct inputs *inputs, const char *out, struct error *error)
{
    const struct input *best = NULL;
    for (const struct input *each = inputs->items; each < inputs->items + inputs->count; each++)
        if (input_counts(each) && file_exists_in(each->folder, WORKDIR_DETAILS) &&
            (!best || each->file.stats.runs > best->file.stats.runs))
            best = each;
    return !best || best->is_target || copy_in(best->folder, out, WORKDIR_DETAILS, error);
}

/* The union's past is not known, so each merge that changes it adds one row. */
static bool write_timeline(const struct merged *merged, const char *out, struct error *error)
{
    const struct stats_file *file = &merged->result.file;
    AUTO_FREE char *path = workdir_path(
        merged->counted == 1 ? inputs_first(&merged->inputs)->folder : out, WORKDIR_TIMELINE);
    CLEANUP(text_free) struct text timeline = {0};
    CLEANUP(text_free) struct text row = {0};
    bool done = !file_exists(path) || file_read_text(path, RESULT_MAX_TIMELINE, &timeline, error);
    if (!timeline.size)
        text_puts(&timeline, TIMELINE_HEADING);
    text_end_line(&timeline);
    stats_format_row(timeline.data, &file->stats, file->findings.count, &row);
    if (!view_ends_with(text_view(&timeline), row.data))
        text_puts(&timeline, row.data);
    return done && workdir_write(out, WORKDIR_TIMELINE, &timeline, error);
}

static bool write_figures(struct merged *merged, const char *out, struct error *error)
{
    const struct stats_file *file = &merged->result.file;
    const char *harness = *file->harness.path ? file->harness.path : "/";
    CLEANUP(builds_free) struct builds builds;
    if (!builds_read(&builds, out, error) ||
        !set_stale_figures_aside(&merged->inputs, &builds, out, error))
        return false;
    builds_note(&builds, file, time(NULL));
    return copy_details(&merged->inputs, out, error) && builds_write(&builds, out, error) &&
           branches_csv_write(out, &merged->merge.counts, &merged->merge.branches,
                              &merged->merge.saved, harness, error) &&
           write_timeline(merged, out, error) &&
           workdir_write(out, WORKDIR_COUNTS, &merged->counts, error) &&
           stats_file_write(file, out, error);
}

static void print_result(const struct merged *merged, const char *out)
{
    const struct stats *stats = &merged->result.file.stats;
    const struct findings *findings = &merged->result.file.findings;
    const struct terminal plain = {0};
    struct text text = {0};
    terminal_put(&plain, &text, STYLE_PLAIN, "Merged %s campaign%s into %s\n",
                 units_count(merged->counted).text, merged->counted == 1 ? "" : "s", out);
    text_printf(&text, "  runs       %s, with %s diverse valid inputs\n",
                stats_show(stats->runs).text, stats_show(stats->unique_valid_traces).text);
    text_printf(&text, "  all runs   B(0) %s, B(1) %s, B(2) %s%s\n",
                measure_show(stats->b0, LOOK_COUNT).text, measure_show(stats->b1, LOOK_COUNT).text,
                measure_show(stats->b2, LOOK_COUNT).text, stats->exact > 0 ? "" : " (est.)");
    if (stats->saved_only_branches > 0)
        text_printf(&text, "  saved      %s more branch%s covered only by saved cases\n",
                    stats_show(stats->saved_only_branches).text,
                    stats->saved_only_branches == 1 ? "" : "es");
    text_printf(&text, "  corpus     %s\n  failures   %zu\n", stats_show(stats->corpus).text,
                findings->count);
    for (size_t i = 0; i < findings->count; i++)
        terminal_put(&plain, &text, STYLE_PLAIN,
                     "  %s/" WORKDIR_FAILURES "/%s/" FINDING_REPORT "\n", out,
                     findings->items[i].failure.id);
    text_flush(&text, stdout);
}

/* A target that is there already is held before it is read. Any other is made only once the inputs
 * have been checked. */
static bool merge_property(const struct call *call, struct error *error)
{
    CLEANUP(merged_free) struct merged merged = {0};
    struct stats_file *file = &merged.result.file;
    CLEANUP(workdir_close) struct workdir out = {.lock = -1};
    AUTO_FREE char *harness = call->harness ? file_absolute(call->harness) : NULL;
    bool is_in_use = result_is_in(call->out);
    bool done = (!is_in_use || workdir_open(&out, call->out, error)) &&
                merged_make(&merged, &call->operands, call->out, error) &&
                (is_in_use || workdir_open(&out, call->out, error));
    file->harness.path = harness ? harness : file->harness.path;
    done = done && copy_files(&merged.inputs, file, call->out, error) &&
           write_figures(&merged, call->out, error);
    if (done)
        print_result(&merged, call->out);
    return done;
}

/* Each property is merged from the projects that have a campaign of it. */
static bool merge_projects(const struct call *call, const struct strings *folders,
                           struct error *error)
{
    CLEANUP(strings_free) struct strings merged = {0};
    bool done = project_folder_check(call->out, error);
    for (size_t i = 0; done && i < folders->count; i++) {
        const char *name = file_name(folders->items[i]);
        CLEANUP(strings_free) struct strings parts = {0};
        for (size_t j = i; j < folders->count && !strings_have(&merged, name); j++)
            if (strcmp(file_name(folders->items[j]), name) == 0 &&
                (result_is_in(folders->items[j]) || shards_are_in(folders->items[j])))
                strings_add(&parts, text_format("%s", folders->items[j]));
        strings_add(&merged, text_format("%s", name));
        AUTO_FREE char *out = workdir_path(call->out, name);
        done = !parts.count ||
               merge_property(
                   &(struct call){.operands = parts, .out = out, .harness = call->harness}, error);
    }
    return done;
}

bool tool_merge(const struct call *call, struct error *error)
{
    if (!call->out)
        return error_set(error,
                         "merge needs --out DIR, which may be one of the folders that it merges");
    CLEANUP(strings_free) struct strings folders = {0};
    size_t projects = 0;
    for (size_t i = 0; i < call->operands.count; i++) {
        size_t before = folders.count;
        project_folder_list(call->operands.items[i], &folders);
        projects += folders.count > before;
    }
    return projects == call->operands.count ? merge_projects(call, &folders, error)
                                            : merge_property(call, error);
}
