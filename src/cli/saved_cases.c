#include "cli/saved_cases.h"

enum { MOST_NAMED = 10 };

void saved_cases_format_regression(const struct regression *kept, struct text *out)
{
    if (kept->outcome == REGRESSION_FIXED)
        text_printf(out, "%s is fixed: its saved cases no longer fail%s\n", kept->id,
                    kept->is_rejected              ? ", though they are now rejected as invalid"
                    : kept->fit == FIT_OTHER_INPUT ? ", though they now make other inputs"
                                                   : "");
    else if (kept->outcome == REGRESSION_FLAKY)
        text_printf(out, "%s did not fail this time; if it is fixed, remove its folder\n",
                    kept->id);
    else if (kept->outcome == REGRESSION_UNCHECKED)
        text_printf(
            out, "%s may still be there: this run lacks the sanitizer or the limit that found it\n",
            kept->id);
    else if (kept->outcome == REGRESSION_HIDDEN)
        text_printf(out, "%s may still be there: its saved case now fails as %s\n", kept->id,
                    kept->other_id);
    else if (kept->outcome == REGRESSION_STALE)
        text_printf(out, "%s is stale: its saved case no longer fits the generator\n", kept->id);
}

void saved_cases_format_corpus(const struct snapshot *snapshot, struct text *out)
{
    const struct seeds *seeds = snapshot->seeds;
    size_t same = 0;
    size_t unrun = 0;
    size_t failed = 0;
    size_t too_large = 0;
    size_t budget = snapshot->settings->exec.max_choices;
    for (size_t i = 0; i < seeds->count; i++) {
        bool is_of_corpus = seeds->items[i].origin == SEED_OF_CORPUS;
        bool is_same = snapshot->seed_results[i].fit == FIT_SAME;
        same += is_of_corpus && is_same;
        too_large += is_of_corpus && !is_same && !seeds->may_raise_budget &&
                     choices_cost(&seeds->items[i].file.choices) > budget;
        failed += is_of_corpus && snapshot->seed_results[i].has_failed;
        unrun += is_of_corpus && i >= snapshot->seeds_begun;
    }
    if (!seeds->files)
        return;
    text_printf(out, "%s of %s saved cases still make their inputs", units_count(same).text,
                units_count(seeds->files - unrun - failed).text);
    if (too_large)
        text_printf(out, " (%s are past --max-choices)", units_count(too_large).text);
    if (failed)
        text_printf(out, ", and %s more now fail", units_count(failed).text);
    if (unrun)
        text_printf(out, ", and %s more have not been run", units_count(unrun).text);
    text_puts(out, "\n");
}

bool saved_cases_corpus_is_intact(const struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->seeds->count; i++)
        if (snapshot->seeds->items[i].origin == SEED_OF_CORPUS &&
            snapshot->seed_results[i].fit != FIT_SAME)
            return false;
    return true;
}

void saved_cases_format_seeds(const struct snapshot *snapshot, struct text *out)
{
    const struct seeds *seeds = snapshot->seeds;
    size_t count = 0;
    size_t bytes = 0;
    size_t rejected = 0;
    size_t failed = 0;
    size_t unrun = 0;
    for (size_t i = 0; i < seeds->count; i++) {
        const struct seed *seed = &seeds->items[i];
        if (seed->origin != SEED_GIVEN || seed->is_repeat)
            continue;
        count++;
        bytes += seed->is_bytes;
        rejected += snapshot->seed_results[i].is_rejected;
        failed += snapshot->seed_results[i].has_failed;
        unrun += i >= snapshot->seeds_begun;
    }
    if (!count && !seeds->unloaded_given)
        return;
    text_printf(out, "Seeds: %s as structure, %s as bytes", units_count(count - bytes).text,
                units_count(bytes).text);
    if (seeds->unloaded_given)
        text_printf(out, ", %s unusable", units_count(seeds->unloaded_given).text);
    text_printf(out, "; %s rejected by the subject", units_count(rejected).text);
    if (failed)
        text_printf(out, ", %s failed", units_count(failed).text);
    if (unrun)
        text_printf(out, ", %s not run", units_count(unrun).text);
    text_puts(out, "\n");
}

void saved_cases_format_failed(const struct snapshot *snapshot, struct text *out)
{
    for (size_t i = 0; i < snapshot->seeds->count; i++) {
        if (snapshot->seed_results[i].has_failed) {
            text_show_line(out, snapshot->seeds->items[i].path);
            text_puts(out, " fails\n");
        }
    }
}

static bool is_rejected(const struct seed *seed, struct seed_result result)
{
    return result.is_rejected && (seed->origin == SEED_GIVEN || result.fit > FIT_STALE);
}

static bool makes_other_input(const struct seed *seed, struct seed_result result)
{
    return result.fit == FIT_OTHER_INPUT || (seed->origin == SEED_GIVEN && result.fit == FIT_STALE);
}

static void warn_of(const struct snapshot *snapshot,
                    bool (*applies)(const struct seed *, struct seed_result), const char *what)
{
    CLEANUP(text_free) struct text names = {0};
    size_t count = 0;
    size_t all = 0;
    for (size_t i = 0; i < snapshot->seeds->count; i++) {
        const struct seed *seed = &snapshot->seeds->items[i];
        all += seed->origin != SEED_OF_CORPUS;
        if (seed->origin != SEED_OF_CORPUS && applies(seed, snapshot->seed_results[i]) &&
            count++ < MOST_NAMED)
            text_printf(&names, "%s%s", names.size ? ", " : "", seed->path);
    }
    if (count > MOST_NAMED)
        text_printf(&names, " and %s more", units_count(count - MOST_NAMED).text);
    if (count)
        warning_print("%s of %s seeds and saved cases %s: %s", units_count(count).text,
                      units_count(all).text, what, names.data);
}

void saved_cases_warn(const struct snapshot *snapshot)
{
    warn_of(snapshot, is_rejected, "are rejected as invalid");
    warn_of(snapshot, makes_other_input, "no longer make the inputs that they were saved with");
}

void saved_cases_print_unjudged(const struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->unjudged->count; i++)
        error_printf("%s", snapshot->unjudged->items[i]);
}
