#include "cli/warnings.h"

#include "cli/label_lines.h"
#include "coverage/cmp_patch.h"
#include "executor/early_start.h"

#define FREQUENTLY_OVER_BUDGET 0.1 /* of the runs */
#define LOW_STABILITY 0.9
enum { REPEATS_TO_JUDGE = 20, RUNS_TO_VARY = 1000 };

void warnings_print_on_build(const struct snapshot *snapshot)
{
    record_print_warning(snapshot->record);
    if (snapshot->stats.branches_total == 0 && snapshot->settings->mode != MODE_TEST &&
        (snapshot->progress.runs || !early_start_is_active()))
        warning_print(
            "no code is instrumented, so the search is blind and B(q) stays 0. Compile the "
            "subject with bediv-cc or bediv-c++, or choose --strategy random.");
    if (snapshot->settings->search.strategy == &strategy_hill && cmp_patch_is_refused())
        warning_print("comparisons are not followed, as the system forbids changing code. Compile "
                      "with -fintegrated-as under clang, or with -wrapper env under gcc.");
    if (snapshot->cannot_check_leaks)
        warning_print(
            "leaks are not looked for. LeakSanitizer cannot run here, as under a debugger, or "
            "the program leaks before any case, which only -fsanitize=address can tell from a "
            "case's leaks.");
}

void warnings_print_on_stores(const struct snapshot *snapshot)
{
    label_lines_warn(snapshot);
#define STORE_TEXTS(id, name, consequence) {name, consequence},
    static const char *const texts[][2] = {STORES(STORE_TEXTS)};
    for (enum store store = 0; store < LENGTH(texts); store++) {
        const char *name = texts[store][0];
        const char *consequence = texts[store][1];
        uint64_t drops = snapshot->drops[store];
        if (drops && store_is_compacted(store))
            warning_print("%s takes no case of over %s, so %s %s. Raise --store-size, of which "
                          "that is half, or generate less.",
                          name, units_size(snapshot->settings->search.store_size / 2).text,
                          units_count(drops).text, consequence);
        else if (drops)
            warning_print("%s is full, so %s %s. %s, or generate less.", name,
                          units_count(drops).text, consequence,
                          store == STORE_QUEUE ? "Raise --store-size, run shorter campaigns"
                                               : "Run shorter campaigns");
    }
}

static void warn_of_known(const struct snapshot *snapshot)
{
    bool has_listed = false;
    for (size_t i = 0; i < snapshot->histories->count; i++) {
        const struct finding *finding = &snapshot->histories->items[i];
        has_listed |= finding->is_listed && finding->sightings;
        if (finding->is_listed && finding->history.state == FINDING_FIXED)
            warning_print("%s is fixed, but --known lists it, so its return would fail nothing",
                          finding->failure.id);
    }
    if (has_listed && snapshot->progress.runs && !snapshot->progress.valid)
        warning_print("no run passed, so the known findings may hide others");
}

void warnings_print(const struct snapshot *snapshot)
{
    const struct stats *stats = &snapshot->stats;
    double over_budget = stats->over_budget / MAX(stats->runs, 1);
    if (over_budget >= FREQUENTLY_OVER_BUDGET && stats->valid > 0)
        warning_print(
            "%.0f%% of the cases drew more than %s choices, which made them invalid. Raise "
            "--max-choices, or generate less.",
            100 * over_budget, units_count(snapshot->settings->exec.max_choices).text);
    warnings_print_on_stores(snapshot);
    warn_of_known(snapshot);
    if (snapshot->settings->mode == MODE_TEST)
        return;
    if (snapshot->settings->exec.executor->takes_command && stats->unique_traces == 1 &&
        stats->runs >= RUNS_TO_VARY)
        warning_print(
            "every run took the same path, whatever its input. If the program needs a file "
            "that its arguments do not name, give that with --copy.");
    if (snapshot->unexplained_cuts)
        warning_print(
            "%s runs were cut early, as they were far slower than usual and such runs took "
            "too much of the time. Bound the subject's work, or generate less.",
            units_count(snapshot->unexplained_cuts).text);
    if (stats->stability < LOW_STABILITY && stats->repeats >= REPEATS_TO_JUDGE)
        warning_print(
            "only %.0f%% of repeated cases gave the same trace, so unique traces and B(q) "
            "are inflated. Look for state that outlives a case, a clock or a random seed.",
            100 * stats->stability);
    if (stats->exact == 0)
        warning_print(
            "there are too many unique traces to keep, or they were merged from several campaigns, "
            "so their number, B(1) and B(2) are estimates.");
}
