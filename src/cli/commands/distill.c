/* The command `distill`. The cases run from the smallest up, and each that adds coverage stays.
 * Those then run from the largest down, as a later one may have made an earlier one needless. */
#include "base/units.h"
#include "case/replay.h"
#include "cli/commands/commands.h"
#include "cli/stored.h"
#include "corpus/seeds.h"
#include "coverage/tracer.h"
#include "executor/failure.h"
#include "executor/signals.h"
#include "executor/watchdog.h"
#include "store/workdir.h"

#include <stdlib.h>

/* A case is unjudged if it does not load or run to its end, and then it stays. */
enum fate { FATE_NEEDED, FATE_SPARE, FATE_UNJUDGED };

struct candidate {
    const char *path;
    size_t size;
};

struct still {
    struct candidate *candidates;
    size_t count;
    bool is_descending;
    struct worker worker;
    struct branches branches;
    struct tracer tracer;
    struct trace trace;
    struct seen_coverage *seen_coverage; /* shared, as are the next two */
    _Atomic size_t *next;
    uint8_t *fates;
};

/* ---- In the worker ---- */

static enum fate judge(struct still *still, struct choices choices)
{
    struct replay replay = replay_of(choices);
    tracer_start(&still->tracer, &still->trace);
    enum verdict verdict = worker_run_case(&still->worker, &replay.source);
    tracer_finish(&still->tracer);
    /* Until the property has shown its window, a rejected case has the generator's coverage. */
    if (verdict == VERDICT_INVALID && case_program_has_windows() && !*still->tracer.windowed &&
        !still->is_descending)
        return FATE_NEEDED;
    if (verdict != VERDICT_VALID && verdict != VERDICT_INVALID)
        return FATE_UNJUDGED;
    struct novelty novelty =
        seen_add(still->seen_coverage, &still->trace, verdict == VERDICT_VALID, NULL);
    return novelty.bucket || novelty.valid_bucket ? FATE_NEEDED : FATE_SPARE;
}

static void run_cases(void *argument)
{
    struct still *still = argument;
    while (*still->next < still->count) {
        size_t turn = (*still->next)++;
        size_t index = still->is_descending ? still->count - 1 - turn : turn;
        struct casefile file = {0};
        if (still->fates[index] != FATE_NEEDED)
            continue;
        still->fates[index] = FATE_UNJUDGED;
        if (seeds_read_case(&file, still->candidates[index].path, still->worker.settings))
            still->fates[index] = (uint8_t)judge(still, file.choices);
        casefile_free(&file);
    }
}

/* ---- In the supervisor ---- */

static bool make_pass(struct still *still, struct shared *shared, struct error *error)
{
    still->seen_coverage = seen_create(shared);
    for (*still->next = 0; *still->next < still->count && !signals_interrupted();) {
        size_t before = *still->next;
        if (!worker_start(&still->worker, run_cases, still, error))
            return false;
        while (!watchdog_wait(&still->worker))
            continue;
        error_set(error, "a worker was stopped before its first case");
        if (failure_exit_reason(&still->worker, error) == EXIT_REASON_ERROR ||
            (*still->next == before && !signals_interrupted()))
            return false;
    }
    return !signals_interrupted() || error_set(error, "interrupted, and the corpus is as it was");
}

static int by_size(const void *a, const void *b)
{
    const struct candidate *x = a;
    const struct candidate *y = b;
    return x->size != y->size ? (x->size > y->size) - (x->size < y->size)
                              : strcmp(x->path, y->path);
}

/* A case has no more choices and bytes than its file has bytes. */
static void still_init(struct still *still, struct shared *shared, const struct settings *settings,
                       const struct strings *cases)
{
    *still = (struct still){memory_zeroed(cases->count, sizeof *still->candidates), cases->count};
    for (size_t i = 0; i < cases->count; i++)
        still->candidates[i] = (struct candidate){cases->items[i], file_size(cases->items[i])};
    qsort(still->candidates, still->count, sizeof *still->candidates, by_size);
    size_t largest = still->count ? still->candidates[still->count - 1].size : 0;
    worker_init(&still->worker, shared, settings,
                settings->max_choices + MIN(largest, CHOICE_LIMIT));
    still->worker.reporting = REPORT_NONE;
    struct scan_variant variants[SCAN_MAX_VARIANTS];
    scan_variants(variants);
    still->branches = branches_create(shared);
    still->tracer = tracer_create(shared, &still->branches, variants[0].scan);
    still->worker.c.meter = &still->tracer.meter;
    still->trace = tracer_new_trace(shared);
    still->next = shared_alloc(shared, sizeof *still->next);
    still->fates = shared_alloc(shared, still->count);
}

static bool set_aside(const struct still *still, const char *spare, size_t *kept,
                      struct error *error)
{
    bool done = true;
    for (size_t i = 0; done && i < still->count; i++) {
        if (still->fates[i] != FATE_SPARE)
            continue;
        const char *path = still->candidates[i].path;
        char *target = text_format("%s/%s", spare, file_name(path));
        done = (*kept < still->count || file_make_folder(spare, error)) &&
               file_move(path, target, error);
        *kept -= done;
        free(target);
    }
    return done;
}

static void print_result(const struct still *still, size_t kept, const char *spare)
{
    struct text out = {0};
    size_t unjudged = 0;
    for (size_t i = 0; i < still->count; i++)
        unjudged += still->fates[i] == FATE_UNJUDGED;
    text_printf(&out, "Kept %s of %s cases, which cover %s branches", units_count(kept).text,
                units_count(still->count).text, units_count(still->seen_coverage->covered).text);
    if (kept < still->count) {
        text_puts(&out, ". The rest are now in ");
        text_show_line(&out, spare);
    }
    text_puts(&out, "\n");
    text_flush(&out, stdout);
    if (unjudged)
        warning_print(
            "%zu of those kept do not load, or fail now; to resume the campaign would name them",
            unjudged);
}

static bool distill(const char *folder, const struct settings *settings,
                    const struct strings *cases, struct error *error)
{
    struct shared shared = {0};
    struct still still;
    size_t kept = cases->count;
    char *spare = text_format("%s/spare", folder);
    still_init(&still, &shared, settings, cases);
    signals_take_over();
    bool done = make_pass(&still, &shared, error);
    still.is_descending = true;
    done = done && make_pass(&still, &shared, error) &&
           (!kept || still.seen_coverage->covered ||
            error_set(error, "no case covers any branch, so none can be judged. Is the subject "
                             "compiled with bediv-cc?")) &&
           set_aside(&still, spare, &kept, error) && stored_set_corpus(folder, kept, error);
    worker_free(&still.worker);
    signals_restore();
    if (done)
        print_result(&still, kept, spare);
    free(still.candidates);
    free(spare);
    shared_free(&shared);
    return done;
}

enum status command_distill(const struct settings *given, const struct strings *folders)
{
    struct error error;
    if (folders->count != 1) {
        error_set(&error, "distill takes one campaign's folder");
        return error_print(&error);
    }
    const char *path = folders->items[0];
    struct settings settings = *given;
    struct workdir folder = {.lock = -1};
    struct strings cases = {0};
    char *corpus = text_format("%s/corpus", path);
    settings.ignores_leaks = true;
    bool done = stored_find_property(path, &settings, &error) &&
                workdir_hold(&folder, path, &error) && file_list(corpus, ".case", &cases, &error) &&
                distill(path, &settings, &cases, &error);
    workdir_close(&folder);
    strings_free(&cases);
    free(corpus);
    return done ? STATUS_PASSED : error_print(&error);
}
