#include "campaign/property_run.h"

#include "base/clock.h"
#include "base/hash.h"
#include "campaign/resume.h"
#include "corpus/committed.h"
#include "corpus/import.h"
#include "diversity/counts_file.h"
#include "executor/signals.h"
#include "executor/target.h"
#include "generators/spec.h"
#include "sync/shards.h"
#include "triage/history.h"

#include <sys/random.h>

#define TEST_SHARE_FOR_LOADING 0.25 /* of its time, for the corpus */

/* ---- Opening ---- */

/* A test of a folder of shards replays what any of them has found. */
static struct strings list_in_folders(const struct settings *settings, const char *name)
{
    CLEANUP(strings_free) struct strings folders = {0};
    struct strings paths = {0};
    strings_add(&folders, text_format("%s", settings->out));
    if (settings->mode == MODE_TEST)
        shards_list(settings->out, &folders, &(struct error){0});
    for (size_t i = 0; i < folders.count; i++)
        strings_add(&paths, workdir_path(folders.items[i], name));
    return paths;
}

static bool load_kept_failures(struct property_run *run, struct error *error)
{
    CLEANUP(strings_free)
    struct strings parents = list_in_folders(&run->settings, WORKDIR_FAILURES);
    bool done = true;
    for (size_t i = 0; done && i < parents.count; i++)
        done = regressions_load(&run->regressions, parents.items[i], &run->settings.exec, error) &&
               history_load(&run->histories, parents.items[i], error);
    history_mark_listed(&run->histories, &run->settings.known);
    return done;
}

/* The corpus comes last, as only it may be cut short. */
static void load_corpus_for_test(struct property_run *run)
{
    const struct settings *settings = &run->settings;
    CLEANUP(strings_free) struct strings folders = list_in_folders(settings, WORKDIR_CORPUS);
    struct corpus_sample sample = {settings->search.runs ? settings->search.runs : UINT64_MAX,
                                   settings->stop.time * TEST_SHARE_FOR_LOADING,
                                   settings->search.seed};
    run->corpus_skipped = seeds_load_sample(&run->seeds, &folders, sample, &settings->exec);
}

static bool load_cases(struct property_run *run, struct error *error)
{
    const struct settings *settings = &run->settings;
    const struct exec_settings *exec = &settings->exec;
    bool is_test = settings->mode == MODE_TEST;
    bool done = true;
    run->seeds = (struct seeds){.are_only_replayed = is_test,
                                .may_be_empty = settings->mode == MODE_LIBFUZZER,
                                .may_raise_budget = exec->budget_grows};
    if (settings->mode != MODE_LIBFUZZER) {
        run->corpus_folder = workdir_path(settings->out, WORKDIR_CORPUS);
        run->failures_folder = workdir_path(settings->out, WORKDIR_FAILURES);
        done = load_kept_failures(run, error) &&
               (is_test ? committed_load(&run->seeds, settings->cases, exec, error)
                        : seeds_load_corpus(&run->seeds, run->corpus_folder, exec, error));
    }
    for (size_t i = 0; done && i < settings->more_cases.count; i++)
        done = committed_load(&run->seeds, settings->more_cases.items[i], exec, error);
    done = done && import_load(&run->seeds, &settings->seed_paths, SEED_GIVEN, exec, error);
    if (done && is_test)
        load_corpus_for_test(run);
    return done;
}

static void make_search(struct property_run *run)
{
    struct settings *settings = &run->settings;
    settings->exec.max_choices = MAX(settings->exec.max_choices, run->seeds.budget);
    if (settings->mode == MODE_LIBFUZZER)
        settings->search.runs -= MIN(settings->search.runs, run->seeds.count);
    settings->search.saves_corpus = settings->mode == MODE_FUZZ;
    settings->search.is_aimed = settings->diff;
    run->search = (struct search){&settings->search, &run->seeds};
    search_init(&run->search, &run->shared, &settings->exec, settings->shard);
    run->change = (struct change){run->search.aim, {settings->diff}};
    run->saved_coverage = saved_coverage_create(&run->shared);

    run->triage = (struct triage){run->failures_folder, settings->shrink_time};
    reproducer_init(&run->triage.reproducer, &run->shared, &settings->exec,
                    settings->exec.max_choices +
                        MAX(run->seeds.largest_cost, run->regressions.largest_cost));
}

/* A finding whose folder the user has removed is forgotten. */
static void restore_findings(struct property_run *run, const struct findings *saved)
{
    for (size_t i = 0; i < saved->count; i++) {
        const struct finding *each = &saved->items[i];
        if (!file_exists(each->folder) || findings_get(&run->triage.findings, each->failure.id))
            continue;
        struct finding *finding =
            findings_append(&run->triage.findings, each->failure.id, run->failures_folder);
        finding_set_cause(finding, text_view(&each->failure.cause), view_of(each->failure.place));
        finding->count = finding->earlier_count = each->count;
        finding->first = each->first;
        finding->reproducible = each->reproducible;
    }
}

static void restore(struct property_run *run, struct saved_state *saved)
{
    struct stats_file *file = &saved->file;
    struct search *search = &run->search;
    const struct stats *before = &run->before;
    const char *generator = run->settings.exec.spec->name;
    if (*file->generator && strcmp(file->generator, generator) != 0)
        warning_print(
            "the last session had the generator \"%s\", and this one has \"%s\". The saved "
            "cases keep their own.",
            file->generator, generator);

    run->before = file->stats;
    stats_zero_missing(&run->before);
    run->has_mixed_strategies =
        before->runs > 0 && strcmp(file->strategy, search->settings->strategy->name) != 0;
    run->sessions = file->sessions;
    file->sessions = (struct sessions){0};
    restore_findings(run, &file->findings);

    search->is_resumed = true;
    search->earlier_runs = (uint64_t)before->runs;
    search->searchers->progress->discoveries =
        risk_recall((struct risk){before->risk, before->new_branches_per_run},
                    (uint64_t)before->discoveries, search->earlier_runs);
    counts_file_restore(text_view(&saved->counts), run->build, &search->searchers->tally,
                        &search->branches, &(struct error){0});
    counts_file_add_saved(text_view(&saved->counts), &search->branches, &run->saved_coverage);
}

/* A later session or another shard with the same seed must not repeat this one. */
static uint64_t seed_of(const struct property_run *run)
{
    const struct settings *settings = &run->settings;
    uint64_t earlier =
        (uint64_t)MAX(run->builds.total.sessions + 1 - (double)run->sessions.count, 0);
    uint64_t shard = settings->shard ? hash_string(settings->shard, 0) : 0;
    return settings->search.seed +
           rng_mix(rng_mix(run->search.earlier_runs + rng_mix(earlier + shard)));
}

static uint64_t unique_number(void)
{
    uint64_t number = (uint64_t)(clock_seconds() * 1e9);
    return getrandom(&number, sizeof number, GRND_NONBLOCK) > 0 ? number : rng_mix(number);
}

bool property_run_open(struct property_run *run, const struct settings *settings,
                       struct error *error)
{
    const char *name = settings->exec.property->name;
    CLEANUP(saved_state_free) struct saved_state saved = {0};
    *run = (struct property_run){*settings, .workdir.lock = -1, .build = module_build()};
    if (settings->mode == MODE_FUZZ &&
        !(workdir_open(&run->workdir, settings->out, error) &&
          resume_load(&saved, &run->builds, settings->out, name, run->build, error)))
        return false;
    if (!load_cases(run, error))
        return false;
    make_search(run);
    if (saved.exists)
        restore(run, &saved);
    sessions_add(&run->sessions, unique_number());
    search_seed_strategies(&run->search, seed_of(run));
    if (settings->shard)
        exchange_open(&run->exchange, &run->search, settings->out,
                      (struct campaign_id){run->build, hash_string(name, 0)});
    return change_locate(&run->change, &run->search.branches, error);
}

void property_run_close(struct property_run *run)
{
    search_free(&run->search);
    triage_free(&run->triage);
    exchange_free(&run->exchange);
    sessions_free(&run->sessions);
    change_free(&run->change);
    tested_lines_free(&run->changed_lines);
    builds_free(&run->builds);
    findings_free(&run->histories);
    regressions_free(&run->regressions);
    seeds_free(&run->seeds);
    shared_free(&run->shared);
    workdir_close(&run->workdir);
    free(run->corpus_folder);
    free(run->failures_folder);
}

/* ---- Results ---- */

void property_run_collect_stats(struct property_run *run, double seconds, double cpu_seconds)
{
    const struct search *search = &run->search;
    struct abundances sum = trace_counts_sum(&search->counts, branches_end(&search->branches));
    struct progress progress = search_progress(search);
    struct risk risk = risk_after(&progress.discoveries, search->earlier_runs + progress.runs);

    /* A figure that is a STAT_TOTAL gets only this session's part here. */
    struct stats stats = {
        .seconds = seconds,
        .cpu_seconds = cpu_seconds,
        .runs = (double)progress.runs,
        .valid = (double)progress.valid,
        .invalid = (double)progress.invalid,
        .over_budget = (double)progress.over_budget,
        .cut = (double)run->cut,
        .input_bytes = (double)progress.input_bytes,
        .choices = (double)progress.choices,
        .structural_mutations = (double)progress.lineages[LINEAGE_STRUCTURAL].runs,
        .value_mutations = (double)progress.lineages[LINEAGE_VALUE].runs,
        .corpus = (double)search->corpus.files,
        .repeats = (double)progress.repeats,
        .discoveries = (double)progress.discoveries.count,
        .risk = risk.chance,
        .new_branches_per_run = risk.branches_per_run,
    };
    stats_add_totals(&stats, &run->before, 1);
    double stable = run->before.stability * run->before.repeats + (double)progress.stable_repeats;
    stats.stability = stats.repeats > 0 ? MIN(stable / stats.repeats, 1) : 1;
    stats_collect_counts(&stats, sum, &search->counts, &search->branches);
    stats.saved_only_branches =
        (double)saved_coverage_count_only(&run->saved_coverage, &search->counts, &search->branches);
    run->stats = stats;
}

static void explain_no_valid_case(const struct property_run *run, const struct progress *progress,
                                  struct error *error)
{
    AUTO_FREE struct rejection *worst =
        generated_sum_rejections(run->search.generated, run->settings.search.jobs);
    uint64_t rejected = worst->runs;
    if (progress->over_budget > rejected)
        error_set(error,
                  "%s of them drew more than %s choices. Raise --max-choices, or generate less.",
                  units_count(progress->over_budget).text,
                  units_count(run->settings.exec.max_choices).text);
    else if (!rejected)
        error_set(error, "They were skipped or rejected.");
    else
        error_set(error,
                  "%s of them were rejected where %s assumes %s. Generate cases that meet this.",
                  units_count(rejected).text, worst->place, worst->condition);
    error_set(error, "property %s: none of %s runs was valid, so nothing was tested. %s",
              run->settings.exec.property->name, units_count(progress->runs).text, error->message);
}

bool property_run_has_failed(const struct property_run *run)
{
    for (size_t i = 0; i < run->triage.findings.count; i++)
        if (!strings_have(&run->settings.known, run->triage.findings.items[i].failure.id))
            return true;
    return false;
}

/* What was valid in an earlier session need not be now, as when a file that it reads has gone. */
static bool has_valid_case(const struct property_run *run, const struct progress *progress)
{
    bool has_one = progress->valid;
    for (size_t i = 0; run->stats.valid > 0 && i < run->seeds.count; i++)
        has_one |=
            !run->search.seed_results[i].is_rejected && !run->search.seed_results[i].has_failed;
    return has_one;
}

enum status property_run_status(const struct property_run *run, struct error *error)
{
    struct progress progress = search_progress(&run->search);
    bool is_in_setup = run->search.searchers->worker.context.slot->phase == PHASE_SETUP;
    if (property_run_has_failed(run))
        return STATUS_FAILED;
    if (!progress.runs && is_in_setup && !signals_interrupted())
        error_set(error, "the time was up before %s ended, so nothing was tested",
                  target_setup_name());
    else if (!has_valid_case(run, &progress) && progress.invalid &&
             (!run->triage.findings.count || progress.invalid + run->cut >= progress.runs))
        explain_no_valid_case(run, &progress, error);
    else
        return STATUS_PASSED;
    return STATUS_ERROR;
}
