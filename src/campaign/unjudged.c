#include "campaign/unjudged.h"

#include "triage/report.h"

static void add_stale(const struct exec_settings *settings, const char *what, const char *path,
                      const char *reason, struct strings *messages)
{
    AUTO_FREE char *program = settings->has_command_line ? file_this_program() : NULL;
    struct text text = {0};
    text_printf(&text, "%s is stale: %s. ", what, reason);
    if (program) {
        text_puts(&text, "To drop it, remove it. To keep it as it runs now: ");
        report_format_replay(
            &(struct invocation){program, NULL, settings->prefix, settings->subject}, " --update",
            path, &text);
    } else {
        text_printf(&text,
                    "To drop it, remove it. To keep it, edit %s to fit the draws, and delete any "
                    "line input-hash.",
                    path);
    }
    strings_add(messages, text.data);
}

/* One that the search has found again has a new case. */
static void add_kept_failures(const struct property_run *run, struct strings *messages)
{
    for (size_t i = 0; i < run->regressions.checked; i++) {
        const struct regression *kept = &run->regressions.items[i];
        if (kept->outcome != REGRESSION_STALE || findings_get(&run->triage.findings, kept->id))
            continue;
        const char *name = NULL;
        const struct casefile *file = regression_case(kept, &name);
        AUTO_FREE char *path = workdir_path(kept->folder, name);
        add_stale(&run->settings.exec, kept->folder, path, lineup_explain(kept->fit, file),
                  messages);
    }
}

/* A seed that failed has no fit, and a failure may stop the rest. */
static void add_seeds(const struct property_run *run, struct strings *messages)
{
    size_t begun = MIN(run->search.control->next_seed, run->seeds.count);
    size_t unrun = 0;
    for (size_t i = 0; i < run->seeds.count; i++) {
        const struct seed *seed = &run->seeds.items[i];
        enum fit fit = run->search.seed_results[i].fit;
        unrun += i >= begun && seed->origin == SEED_GIVEN;
        if (i >= begun || seed->origin != SEED_COMMITTED)
            continue;
        if (fit == FIT_STALE)
            add_stale(&run->settings.exec, seed->path, seed->path, lineup_explain(fit, &seed->file),
                      messages);
        else if (fit == FIT_UNKNOWN && !run->search.seed_results[i].has_failed &&
                 !property_run_has_failed(run))
            strings_add(messages, text_format("%s: %s", seed->path, lineup_explain(fit, NULL)));
    }
    if (unrun && run->stopped_by == STOP_TIME)
        strings_add(messages, text_format("the time was up before %s of the seeds had run",
                                          units_count(unrun).text));
}

bool unjudged_check_allocations(struct allocation_runs runs, struct error *error)
{
    return !runs.asked || runs.allocated ||
           error_set(error,
                     "no allocation could be made to fail, as none was seen in %s run%s. Only "
                     "calls of malloc and its kin can be, from code that bediv-cc has linked: not "
                     "those of a system's shared library, such as that of C++'s new",
                     units_count(runs.asked).text, runs.asked == 1 ? "" : "s");
}

void unjudged_list(const struct property_run *run, struct strings *messages)
{
    strings_add_all(messages, &run->regressions.unloaded);
    strings_add_all(messages, &run->seeds.unloaded);
    if (run->stopped_by == STOP_INTERRUPTION || run->stopped_by == STOP_ERROR)
        return;
    add_kept_failures(run, messages);
    add_seeds(run, messages);
    struct error error;
    if (!property_run_has_failed(run) &&
        !unjudged_check_allocations(search_progress(&run->search).allocation_runs, &error))
        strings_add(messages, text_format("%s", error.message));
}
