/* The command `merge`. It only adds to its target, and stats.json comes last, so the same command
 * finishes a merge that was cut short. */
#include "base/hash.h"
#include "base/terminal.h"
#include "base/units.h"
#include "campaign/measure.h"
#include "commands.h"
#include "merge/merged.h"
#include "store/branches_csv.h"
#include "store/workdir.h"
#include "triage/report.h"

#include <stdlib.h>

/* ---- The corpus ---- */

/* A case is named by a hash of its text. One that a user has named is given that name. */
static bool find_name(const char *path, uint64_t *name, struct error *error)
{
    enum { DIGITS = 16 };
    struct view stem = {file_name(path), strlen(file_name(path)) - strlen(".case")};
    if (stem.size == DIGITS && view_to_number(stem, 16, name))
        return true;
    struct text text = {0};
    bool done = file_read(path, CASEFILE_MAX_FILE, &text, error);
    *name = hash_bytes(text_view(&text).data, text.size, 0);
    text_free(&text);
    return done;
}

/* What `distill` has set aside stays there. */
static bool copy_case(const char *path, const char *out, bool has_spare, struct error *error)
{
    uint64_t name = 0;
    if (!find_name(path, &name, error))
        return false;
    char *target = corpus_path(out, "corpus", name);
    char *spare = corpus_path(out, "spare", name);
    bool done =
        file_exists(target) || (has_spare && file_exists(spare)) || file_copy(path, target, error);
    free(spare);
    free(target);
    return done;
}

static bool list_in(const char *folder, const char *name, const char *suffix, struct strings *paths,
                    struct error *error)
{
    char *path = text_format("%s/%s", folder, name);
    bool done = file_list(path, suffix, paths, error);
    free(path);
    return done;
}

static bool copy_corpus(const struct part *part, const char *out, struct error *error)
{
    struct strings cases = {0};
    bool has_spare = file_exists_in(out, "spare");
    bool done = list_in(part->folder, "corpus", ".case", &cases, error);
    for (size_t i = 0; done && i < cases.count; i++)
        done = copy_case(cases.items[i], out, has_spare, error);
    strings_free(&cases);
    return done;
}

static bool count_corpus(const char *out, uint64_t *count, struct error *error)
{
    struct strings cases = {0};
    bool done = list_in(out, "corpus", ".case", &cases, error);
    *count = cases.count;
    strings_free(&cases);
    return done;
}

/* ---- The findings ---- */

static bool copy_in(const char *from, const char *to, const char *name, struct error *error)
{
    char *source = text_format("%s/%s", from, name);
    char *target = text_format("%s/%s", to, name);
    bool is_kept = view_ends_with(view_of(name), ".case") && file_exists(target);
    bool done = is_kept || !file_exists(source) || file_copy(source, target, error);
    free(target);
    free(source);
    return done;
}

struct replayer {
    const char *harness;
    const struct strings *subject;
};

static bool copy_report(const char *from, const char *to, const struct replayer *replayer,
                        struct error *error)
{
    char *source = text_format("%s/report.txt", from);
    char *replayed =
        text_format("%s/%s.case", to, file_exists_in(to, "shrunk.case") ? "shrunk" : "original");
    struct text report = {0};
    bool done = !file_exists(source) || file_read(source, REPORT_MAX_FILE, &report, error);
    report_change_replay(&report, replayer->harness, replayer->subject, replayed);
    done = done &&
           (!report.size || workdir_write(&(struct workdir){to}, "report.txt", &report, error));
    text_free(&report);
    free(replayed);
    free(source);
    return done;
}

/* The target's own account of a finding stands, unless the other has a shrunk case and it has none.
 */
static bool copy_finding(const char *from, const char *out, const struct replayer *replayer,
                         struct error *error)
{
    char *to = text_format("%s/failures/%s", out, file_name(from));
    bool is_settled = file_exists_in(to, "report.txt") &&
                      (file_exists_in(to, "shrunk.case") || !file_exists_in(from, "shrunk.case"));
    bool done =
        is_settled || (file_make_folder(to, error) && copy_in(from, to, "original.case", error) &&
                       copy_in(from, to, "shrunk.case", error) &&
                       copy_in(from, to, "input", error) && copy_report(from, to, replayer, error));
    free(to);
    return done;
}

/* These are of earlier builds, or were saved just before a kill. */
static bool copy_unlisted_findings(const struct whole *whole, const struct part *part,
                                   const char *out, const struct replayer *replayer,
                                   struct error *error)
{
    struct strings folders = {0};
    bool done = list_in(part->folder, "failures", "", &folders, error);
    for (size_t i = 0; done && i < folders.count; i++)
        if (file_is_folder(folders.items[i]) &&
            !findings_get(&whole->findings, file_name(folders.items[i])))
            done = copy_finding(folders.items[i], out, replayer, error);
    strings_free(&folders);
    return done;
}

static bool copy_files(struct whole *whole, const struct workdir *out,
                       const struct replayer *replayer, struct error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < whole->findings.count; i++)
        done = copy_finding(whole->findings.items[i].folder, out->path, replayer, error);
    for (size_t i = 0; done && i < whole->parts.count; i++) {
        const struct part *part = &whole->parts.items[i];
        done =
            part->is_target || (copy_unlisted_findings(whole, part, out->path, replayer, error) &&
                                copy_corpus(part, out->path, error));
    }
    return done && count_corpus(out->path, &whole->stats.corpus, error);
}

/* ---- The figures ---- */

static bool set_stale_figures_aside(const struct parts *parts, const struct workdir *out,
                                    struct error *error)
{
    for (size_t i = 0; i < parts->count; i++) {
        if (!parts->items[i].is_stale || !parts->items[i].is_target)
            continue;
        char *place = workdir_set_figures_aside(out, error);
        if (!place)
            return false;
        warning_print("%s held a merge of another build, whose figures are now in %s", out->path,
                      place);
        free(place);
    }
    return true;
}

/* The union's past is not known, so each merge that changes it adds one row. */
static bool write_timeline(const struct whole *whole, const struct workdir *out,
                           struct error *error)
{
    const char *from = whole->counted == 1 ? parts_first(&whole->parts)->folder : out->path;
    char *path = text_format("%s/timeline.csv", from);
    struct text timeline = {0};
    struct text row = {0};
    bool done = !file_exists(path) || file_read(path, RESULT_MAX_TIMELINE, &timeline, error);
    if (!timeline.size)
        stats_format_heading(&timeline);
    text_end_line(&timeline);
    stats_format_row(&whole->stats, &row);
    if (!view_ends_with(text_view(&timeline), row.data))
        text_puts(&timeline, row.data);
    done = done && workdir_write(out, "timeline.csv", &timeline, error);
    text_free(&timeline);
    text_free(&row);
    free(path);
    return done;
}

static bool write_figures(struct whole *whole, const struct workdir *out, const char *harness,
                          struct error *error)
{
    const struct counts_merge *merge = &whole->merge;
    struct abundances sum = trace_counts_sum(&merge->counts, branches_end(&merge->branches));
    struct text branches = {0};
    struct text stats = {0};
    branches_csv_format(&merge->branches, &sum, *harness ? harness : "/", &branches);
    abundances_free(&sum);
    whole_format_stats(whole, &stats);
    bool done = set_stale_figures_aside(&whole->parts, out, error) &&
                workdir_write(out, "branches.csv", &branches, error) &&
                write_timeline(whole, out, error) &&
                workdir_write(out, "census", &whole->census, error) &&
                workdir_write(out, "stats.json", &stats, error);
    text_free(&stats);
    text_free(&branches);
    return done;
}

static void print_result(const struct whole *whole, const char *out)
{
    const struct stats *stats = &whole->stats;
    const struct terminal plain = {0};
    struct text text = {0};
    terminal_put(&plain, &text, STYLE_PLAIN, "Merged %s campaign%s into %s\n",
                 units_count(whole->counted).text, whole->counted == 1 ? "" : "s", out);
    text_printf(&text, "  runs       %s, with %s diverse valid inputs\n",
                units_count(stats->runs).text, units_count(stats->unique_valid_traces).text);
    text_printf(&text, "  all runs   B(0) %s, B(1) %s, B(2) %s%s\n",
                measure_show(stats->b[0], LOOK_COUNT).text,
                measure_show(stats->b[1], LOOK_COUNT).text,
                measure_show(stats->b[2], LOOK_COUNT).text, stats->exact ? "" : " (est.)");
    text_printf(&text, "  corpus     %s\n  failures   %zu\n", units_count(stats->corpus).text,
                whole->findings.count);
    for (size_t i = 0; i < whole->findings.count; i++)
        terminal_put(&plain, &text, STYLE_PLAIN, "  %s/failures/%s/report.txt\n", out,
                     whole->findings.items[i].failure.id);
    text_flush(&text, stdout);
}

/* A target that is there already is held before it is read. Any other is made only once the parts
 * have been judged. */
bool tool_merge(const struct call *call, struct error *error)
{
    if (!call->out)
        return error_set(error,
                         "merge needs --out DIR, which may be one of the folders that it merges");
    struct whole whole = {0};
    struct result result = {0};
    struct workdir out = {.lock = -1};
    bool is_in_use = result_is_in(call->out);
    bool done = (!is_in_use || workdir_open(&out, call->out, error)) &&
                whole_make(&whole, &call->operands, call->out, error) &&
                whole_to_result(&whole, call->out, &result, error) &&
                (is_in_use || workdir_open(&out, call->out, error));
    if (done) {
        char *harness =
            call->harness ? file_absolute(call->harness) : text_format("%s", result.harness);
        done = copy_files(&whole, &out, &(struct replayer){harness, &result.subject}, error) &&
               write_figures(&whole, &out, harness, error);
        free(harness);
    }
    if (done)
        print_result(&whole, call->out);
    workdir_close(&out);
    result_free(&result);
    whole_free(&whole);
    return done;
}
