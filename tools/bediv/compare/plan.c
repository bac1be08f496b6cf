#include "compare/plan.h"

#include "base/hash.h"
#include "campaign/harness_info.h"
#include "generators/spec.h"
#include "sync/shards.h"

#include <inttypes.h>
#include <math.h>

enum { LARGEST_FILE = 64 << 20 };

/* What all trials have in common. */
struct terms {
    const struct call *call;
    const char *out;
    struct strings strategies, options;
    uint64_t key;
};

static bool take_strategies(struct terms *terms, struct error *error)
{
    const struct strings *given = &terms->call->strategies;
    for (size_t i = 0; i < given->count; i++)
        if (!strategy_find(view_of(given->items[i]), error))
            return error_set(error, "--strategy takes %s, not '%s'", error->message,
                             given->items[i]);
    for (const struct strategy_type *const *type = strategy_types; *type; type++)
        if (!given->count || strings_have(given, (*type)->name))
            strings_add(&terms->strategies, text_format("%s", (*type)->name));
    const char *baseline = terms->call->baseline;
    return !baseline || strings_have(&terms->strategies, baseline) ||
           strategy_find(view_of(baseline), error) ||
           error_set(error, "--baseline takes %s, not '%s'", error->message, baseline);
}

static bool add_contents(struct terms *terms, const char *path, struct error *error)
{
    CLEANUP(strings_free) struct strings files = {0};
    bool done = file_list_tree(path, &files, error);
    for (size_t i = 0; done && i < files.count; i++) {
        CLEANUP(text_free) struct text contents = {0};
        done = file_read(files.items[i], LARGEST_FILE, &contents, error);
        terms->key = hash_bytes(contents.data, contents.size, terms->key);
    }
    return done;
}

/* Options count in any order, and files by their contents. */
static bool make_key(struct terms *terms, const struct options *options, struct error *error)
{
    const struct strings *seeds = &options->settings.seed_paths;
    bool done = !options->generator || spec_kind_of(options->generator) != GENERATOR_GRAMMAR ||
                add_contents(terms, options->generator, error);
    for (size_t i = 0; done && i < options->dictionaries.count; i++)
        done = add_contents(terms, options->dictionaries.items[i], error);
    for (size_t i = 0; done && i < seeds->count; i++)
        done = add_contents(terms, seeds->items[i], error);
    for (size_t i = 0; i < terms->options.count; i++)
        if (strncmp(terms->options.items[i], "--dict=", strlen("--dict=")) != 0)
            terms->key += hash_string(terms->options.items[i], 0);
    return done;
}

static bool take_options(struct terms *terms, struct plan *plan, struct error *error)
{
    const struct strings *given = &terms->call->passed_on;
    strings_add_all(&terms->options, given);
    CLEANUP(options_free) struct options options;
    const struct settings *settings = &options.settings;
    bool done = harness_parse_options(&options, given, error);
    plan->seconds = settings->stop.time;
    if (isinf(settings->stop.time) && settings->search.runs == UINT64_MAX &&
        settings->stop.until_risk == 0 && settings->stop.until_plateau == 0) {
        plan->seconds = 20;
        strings_add(&terms->options, text_format("--time=%gs", plan->seconds));
    }
    return done && make_key(terms, &options, error);
}

static void add_trial(struct plan *plan, const struct terms *terms, const struct strings *start,
                      const char *property, uint64_t key, const char *strategy, uint64_t seed)
{
    const char *harness = start->items[0];
    struct planned trial = {.seed = seed};
    trial.folder = text_format("%s/trials/%.100s-%.100s-%08" PRIx32 "/%s-%" PRIu64, terms->out,
                               file_name(harness), property, (uint32_t)key, strategy, seed);
    trial.label =
        text_format("%s:%s, %s, seed %" PRIu64, file_name(harness), property, strategy, seed);
    strings_add_all(&trial.command, start);
    strings_add(&trial.command, text_format("fuzz"));
    strings_add(&trial.command, text_format("%s", property));
    strings_add(&trial.command, text_format("--strategy=%s", strategy));
    strings_add(&trial.command, text_format("--seed=%" PRIu64, seed));
    strings_add(&trial.command, text_format("--out=%s", trial.folder));
    strings_add(&trial.command, text_format("--shard=" SHARDS_NONE));
    strings_add_all(&trial.command, &terms->options);
    strings_add(&trial.command, NULL);
    APPEND(plan->trials, plan->count, trial);
}

/* Adds each wanted property that the harness has to `found`. */
static bool add_harness(struct plan *plan, const struct terms *terms, const char *harness,
                        struct strings *found, struct error *error)
{
    const struct call *call = terms->call;
    CLEANUP(strings_free) struct strings properties = {0};
    CLEANUP(strings_free) struct strings start = {0};
    size_t before = found->count;
    uint64_t key = terms->key;
    bool done = harness_query(harness, &call->passed_on, &start, &properties, &key, error);
    for (size_t i = 0; done && i < properties.count; i++) {
        const char *property = properties.items[i];
        if (call->properties.count && !strings_have(&call->properties, property))
            continue;
        strings_add(found, text_format("%s", property));
        for (size_t n = 0; n < call->trials * terms->strategies.count; n++)
            add_trial(plan, terms, &start, property, key, terms->strategies.items[n / call->trials],
                      call->seed + n % call->trials);
    }
    return done &&
           (found->count > before ||
            error_set(
                error,
                "%s has none of the properties that --property names; `%s list` shows its own",
                harness, harness));
}

static int by_seed(const void *a, const void *b)
{
    const struct planned *x = a;
    const struct planned *y = b;
    return x->seed != y->seed ? COMPARE(x->seed, y->seed) : strcmp(x->folder, y->folder);
}

static void free_trial(struct planned *trial)
{
    free(trial->folder);
    free(trial->label);
    strings_free(&trial->command);
}

/* A harness may have been named twice. */
static void put_in_order(struct plan *plan)
{
    size_t kept = 0;
    if (plan->count)
        qsort(plan->trials, plan->count, sizeof *plan->trials, by_seed);
    for (size_t i = 0; i < plan->count; i++) {
        if (kept && by_seed(&plan->trials[kept - 1], &plan->trials[i]) == 0)
            free_trial(&plan->trials[i]);
        else
            plan->trials[kept++] = plan->trials[i];
    }
    plan->count = kept;
}

bool plan_make(struct plan *plan, const struct call *call, const struct strings *harnesses,
               const char *out, struct error *error)
{
    struct terms terms = {call, out};
    CLEANUP(strings_free) struct strings found = {0};
    *plan = (struct plan){0};
    bool done = take_strategies(&terms, error) && take_options(&terms, plan, error);
    for (size_t i = 0; done && i < harnesses->count; i++)
        done = add_harness(plan, &terms, harnesses->items[i], &found, error);
    for (size_t i = 0; done && harnesses->count && i < call->properties.count; i++)
        done = strings_have(&found, call->properties.items[i]) ||
               error_set(error, "no harness has the property '%s'", call->properties.items[i]);
    put_in_order(plan);
    strings_free(&terms.strategies);
    strings_free(&terms.options);
    return done;
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++)
        free_trial(&plan->trials[i]);
    free(plan->trials);
}
