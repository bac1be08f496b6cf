#include "cli/options.h"

#include "base/clock.h"
#include "base/process.h"
#include "base/units.h"
#include "change/git.h"
#include "cli/project/turns.h"
#include "cli/startup.h"
#include "executor/properties.h"
#include "executor/target.h"
#include "generators/registry.h"
#include "generators/xml/namespace.h"
#include "sync/shards.h"
#include "triage/known.h"

#include <math.h>
#include <unistd.h>

static const struct {
    const char *name, *operands, *help;
} commands[COMMAND_COUNT] = {
    {"test", "[PROPERTY...]", "replay the kept failures, then search briefly (the default)"},
    {"fuzz", "[PROPERTY...]", "run or resume a campaign; several share the budget"},
    {"replay", "CASE...", "run saved cases; a debugger stops at the failure"},
    {"shrink", "CASE", "shrink a failing case, with no limit but --time and --runs"},
    {"sample", "[PROPERTY]", "print generated inputs with their verdicts"},
    {"export", "DIR OUT", "write the inputs of a campaign's corpus into OUT"},
    {"distill", "DIR", "cut a campaign's corpus down to what keeps its coverage"},
    {"list", "", "name the properties"},
};

enum {
    TEST = 1 << COMMAND_TEST,
    FUZZ = 1 << COMMAND_FUZZ,
    REPLAY = 1 << COMMAND_REPLAY,
    SHRINK = 1 << COMMAND_SHRINK,
    SAMPLE = 1 << COMMAND_SAMPLE,
    EXPORT = 1 << COMMAND_EXPORT,
    DISTILL = 1 << COMMAND_DISTILL,
    SEARCHES = TEST | FUZZ,
    SUPERVISES = SEARCHES | SHRINK | SAMPLE | EXPORT | DISTILL,
    RUNS_CASES = SUPERVISES | REPLAY,
    ALL = (1 << COMMAND_COUNT) - 1,
    LIBFUZZER = 1 << COMMAND_COUNT, /* it may stand among libFuzzer's flags */
};

enum { TEST_SECONDS = 2, TEST_RUNS = 10000 };

static bool parse_budget(const char *value, void *field, struct error *error)
{
    uint64_t *budget = field;
    return (flag_number(value, field, error) && *budget >= 1 && *budget <= CHOICE_LIMIT) ||
           error_set(error, "a whole number from 1 to %d", CHOICE_LIMIT);
}

static bool parse_jobs(const char *value, void *field, struct error *error)
{
    uint64_t count = 0;
    if (strcmp(value, "all") == 0)
        count = MIN(process_count_cores(), MAX_JOBS);
    else if (!flag_number(value, &count, error) || count < 1 || count > MAX_JOBS)
        return error_set(error, "'all' or a whole number from 1 to %d", MAX_JOBS);
    *(size_t *)field = count;
    return true;
}

static bool parse_store_size(const char *value, void *field, struct error *error)
{
    return (flag_size(value, field, error) && *(uint64_t *)field <= UINT32_MAX) ||
           error_set(error, "a size of at least 1M and below 4G, such as 512M or 2G");
}

static bool parse_shard(const char *value, void *field, struct error *error)
{
    *(const char **)field = value;
    return shards_check_name(value, error);
}

static bool parse_duration_or_none(const char *value, void *field, struct error *error)
{
    return units_parse_duration(value, field) ||
           error_set(error, "0, or a duration such as 500ms or 10s");
}

static bool parse_risk(const char *value, void *field, struct error *error)
{
    return (flag_probability(value, field, error) && *(double *)field > 0 &&
            *(double *)field < 1) ||
           error_set(error, "a chance between 0 and 1, such as 0.001 or 1e-6");
}

static bool parse_strategy(const char *value, void *field, struct error *error)
{
    return (*(const struct strategy_type **)field = strategy_find(view_of(value), error));
}

static bool parse_generator_option(const char *value, void *field, struct error *error)
{
    char *option = text_format("%s", value);
    strings_add(field, option);
    for (; *option && *option != '='; option++)
        *option = (char)(*option == '-' ? '_' : *option);
    return *option || error_set(error, "NAME=VALUE");
}

static bool parse_start(const char *value, void *field, struct error *error)
{
    strings_add(field, text_format("start=%s", value));
    return *value || error_set(error, "a rule's name");
}

/* To take only the last of several would skip the others' cases. */
static bool parse_cases(const char *value, void *field, struct error *error)
{
    const char *earlier = *(const char **)field;
    if (earlier && strcmp(earlier, value) != 0)
        return error_set(error, "one folder: '%s'", earlier);
    return flag_text(value, field, error);
}

static bool parse_damage(const char *value, void *field, struct error *error)
{
    *(const char **)field = value;
    return flag_probability(value, &(double){0}, error);
}

#define AT(field) offsetof(struct options, field)

static const struct flag table[] = {
    {"--time", "DURATION", SEARCHES | SHRINK, flag_duration, AT(settings.stop.time), NULL,
     "stop after this long, such as 90s or 2h"},
    {"--runs", "N", SEARCHES | SHRINK, flag_number, AT(settings.search.runs), NULL,
     "stop after N runs"},
    {"--until-risk", "P", FUZZ, parse_risk, AT(settings.stop.until_risk), NULL,
     "stop once a run's chance of a new branch is below P"},
    {"--until-plateau", "DURATION", FUZZ, flag_duration, AT(settings.stop.until_plateau), NULL,
     "stop after this long without a new branch"},
    {"--seed", "N", SEARCHES | SAMPLE, flag_number, AT(settings.search.seed), NULL,
     "the random seed; a new one by default"},
    {"--strategy", "NAME", SEARCHES | LIBFUZZER, parse_strategy, AT(settings.search.strategy), NULL,
     "how to search; see below"},
    {"--out", "DIR", SEARCHES, flag_text, AT(settings.out), NULL,
     "a property's folder, or that of several; bediv-out/PROPERTY by default"},
    {"--jobs", "N", SEARCHES, parse_jobs, AT(settings.search.jobs), "1",
     "how many workers search at once, or 'all' for one on each core"},
    {"--shard", "NAME", FUZZ, parse_shard, AT(shard), NULL,
     "work in --out/NAME, and share with the other shards there"},
    {"--stop-on-failure", NULL, SEARCHES, flag_switch, AT(settings.stop.on_failure), NULL,
     "end at the first failure, as a test does"},
    {"--shrink-time", "DURATION", SEARCHES, parse_duration_or_none, AT(settings.shrink_time), "5s",
     "for each new finding; 0 leaves it as it is"},
    {"--timeout", "DURATION", SUPERVISES, flag_duration, AT(settings.exec.timeout), "1s",
     "a case that takes longer is a failure"},
    {"--memory", "SIZE", SUPERVISES, flag_size, AT(settings.exec.memory), "2G",
     "limit on a worker's private resident memory"},
    {"--store-size", "SIZE", SEARCHES | LIBFUZZER, parse_store_size, AT(settings.search.store_size),
     "1G", "memory for each of bediv's stores of cases"},
    {"--max-choices", "N", RUNS_CASES | LIBFUZZER, parse_budget, AT(settings.exec.max_choices),
     "10000", "a case's budget; it grows by itself unless this is given"},
    {"--dict", "FILE", RUNS_CASES | LIBFUZZER, flag_texts, AT(dictionaries), NULL,
     "words for bd_word and the generators; may be repeated"},
    {"--seeds", "PATH", SEARCHES, flag_texts, AT(settings.seed_paths), NULL,
     "a file or a folder of inputs to start from; may be repeated"},
    {"--generator", "NAME", RUNS_CASES | LIBFUZZER, flag_text, AT(generator), NULL,
     "what makes the inputs; see below"},
    {"--generator-option", "K=V", RUNS_CASES | LIBFUZZER, parse_generator_option,
     AT(generator_options), NULL, "an option of that generator; may be repeated"},
    {"--start", "RULE", RUNS_CASES | LIBFUZZER, parse_start, AT(generator_options), NULL,
     "a grammar's start rule, if it is not found"},
    {"--damage", "P", RUNS_CASES | LIBFUZZER, parse_damage, AT(damage), NULL,
     "the share of generated inputs that are spoilt; 0.05 by default"},
    {"--fail-allocations", NULL, SEARCHES | SAMPLE | LIBFUZZER, flag_switch,
     AT(settings.exec.fails_allocations), NULL, "let calls of malloc fail in a libFuzzer harness"},
    {"--epsilon", "P", SEARCHES, flag_probability, AT(settings.search.epsilon), "0.2",
     "how often BeDivFuzz picks a mutation by coin"},
    {"--cases", "DIR", TEST, parse_cases, AT(settings.cases), NULL,
     "test: replay the cases in DIR/PROPERTY; bediv-cases by default"},
    {"--update", NULL, REPLAY, flag_switch, AT(updates), NULL,
     "replay: save each case again, as it runs now"},
    {"--known", "FILE", SEARCHES, flag_texts, AT(known_files), NULL,
     "IDs of findings that are not to set the exit status; may be repeated"},
    {"--changed", "REV", FUZZ, flag_text, AT(revision), NULL,
     "fuzz: aim at the lines that differ from a git revision"},
    {"--diff", "FILE", FUZZ, flag_text, AT(diff_file), NULL,
     "fuzz: aim at the lines that a unified diff adds"},
    {"--junit", "FILE", SEARCHES, flag_text, AT(junit), NULL,
     "also write the results as JUnit XML"},
    {"--sarif", "FILE", SEARCHES, flag_text, AT(sarif), NULL, "also write the findings as SARIF"},
    {TURNS_OPTION, "FD", FUZZ, flag_number, AT(socket)},
    {"-n", "N", SAMPLE, flag_number, AT(samples), "10", "sample: how many inputs"},
    {"--help", NULL, ALL, flag_switch, AT(help), NULL, "show this text"},
    {"--version", NULL, ALL, flag_switch, AT(version), NULL, "show bediv's version and this build"},
    {0},
};

enum command options_find_command(const char *word)
{
    enum command command = 0;
    while (command < COMMAND_COUNT && strcmp(word, commands[command].name) != 0)
        command++;
    return command;
}

bool options_take_paths(enum command command)
{
    return 1 << command & (REPLAY | SHRINK | EXPORT | DISTILL);
}

static void resolve_all(struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        char *resolved = startup_resolve(paths->items[i]);
        if (resolved) {
            free(paths->items[i]);
            paths->items[i] = resolved;
        }
    }
}

void options_resolve_paths(struct options *options)
{
    const char **singles[] = {&options->settings.out, &options->settings.cases, &options->junit,
                              &options->sarif, &options->diff_file};
    for (size_t i = 0; i < LENGTH(singles); i++) {
        char *resolved = *singles[i] ? startup_resolve(*singles[i]) : NULL;
        if (resolved) {
            strings_add(&options->owned, resolved);
            *singles[i] = resolved;
        }
    }
    resolve_all(&options->dictionaries);
    resolve_all(&options->known_files);
    resolve_all(&options->settings.seed_paths);
    if (options_take_paths(options->command))
        resolve_all(&options->operands);
}

struct option_use options_look_up(const char *word)
{
    const struct flag *flag = flags_look_up(&(struct flags){table}, word);
    return (struct option_use){flag, flag && flag->value && !strchr(word, '='),
                               flag && flag->commands & LIBFUZZER};
}

/* Small enough to type, and to survive a trip through JSON. */
static uint64_t fresh_seed(void)
{
    return rng_mix((uint64_t)(clock_seconds() * 1e9) + rng_mix((uint64_t)getpid())) >> 33;
}

/* The executor's flags come first. Shrinking gets longer where the reproducer is slow to start. */
static void join_tables(const struct executor_type *executor, struct flag joined[FLAGS_MOST + 1])
{
    struct flag *flag = joined;
    for (size_t i = 0; executor->flags && executor->flags[i].name; i++, flag++) {
        *flag = executor->flags[i];
        flag->commands = ALL;
    }
    for (memcpy(flag, table, sizeof table); executor->is_slow_to_start && flag->name; flag++)
        if (flag->offset == AT(settings.shrink_time))
            flag->preset = "30s";
}

static struct strings list_given(struct flag *joined, int argc, char **argv)
{
    for (struct flag *flag = joined; flag->name; flag++) {
        flag->parse = NULL;
        flag->preset = NULL;
    }
    CLEANUP(flags_free) struct flags flags = {joined};
    flags_parse(&flags, argc, argv, &(struct error){0});
    return strings_take(&flags.passed_on, 0);
}

bool options_parse(struct options *options, const struct executor_type *executor, int argc,
                   char **argv, struct error *error)
{
    struct settings *settings = &options->settings;
    *options = (struct options){
        .settings = {.exec = {executor, .input_limit = CHOICE_LIMIT - SEEDS_SLACK,
                              .ignores_leaks = executor->is_managed, .has_command_line = true},
                     .search = {strategy_types[0], fresh_seed(), .runs = UINT64_MAX},
                     .stop.time = INFINITY}};
    struct flag joined[FLAGS_MOST + 1];
    join_tables(executor, joined);
    CLEANUP(flags_free) struct flags flags = {joined, options};
    bool done = flags_parse(&flags, argc, argv, error);
    settings->exec.subject = strings_take(&flags.passed_on, 0);
    if (executor->takes_command && flags.escaped) {
        CLEANUP(strings_free)
        struct strings command = strings_take(&flags.words, flags.words.count - flags.escaped);
        strings_add(&settings->exec.subject, text_format("--"));
        strings_add_all(&settings->exec.subject, &command);
    }
    /* A command's name wins over a property's. */
    enum command named =
        flags.words.count ? options_find_command(flags.words.items[0]) : COMMAND_COUNT;
    bool has_command = named < COMMAND_COUNT;
    options->command = has_command ? named : COMMAND_TEST;
    settings->exec.budget_grows = !flags_has(&flags, "--max-choices");
    options->operands = strings_take(&flags.words, has_command);
    settings->mode = options->command == COMMAND_TEST ? MODE_TEST : MODE_FUZZ;
    settings->stop.on_failure |= settings->mode == MODE_TEST;
    /* A test has both default limits or neither: `test --time 1m` is not cut short by runs. */
    if (settings->mode == MODE_TEST && !flags_has(&flags, "--time") &&
        !flags_has(&flags, "--runs")) {
        settings->stop.time = TEST_SECONDS;
        settings->search.runs = TEST_RUNS;
    }
    options->given = list_given(joined, argc, argv);
    return done && (options->help ||
                    flags_check(&flags, options->command, commands[options->command].name, error));
}

/* It is an option of --generator too, which refuses it if nothing else can use it. */
static void load_damage(struct options *options)
{
    size_t count = 0;
    properties_all(&count);
    options->settings.exec.damage = DEFAULT_DAMAGE;
    if (!options->damage)
        return;
    flag_probability(options->damage, &options->settings.exec.damage, &(struct error){0});
    if (options->generator || count == target_exists())
        strings_add(&options->generator_options, text_format("damage=%s", options->damage));
}

static bool load_diff(struct options *options, struct error *error)
{
    const char *file = options->diff_file;
    if (file && options->revision)
        return error_set(error, "give --changed or --diff, and not both");
    if (file ? !file_read_text(strcmp(file, "-") == 0 ? "/dev/stdin" : file, DIFF_MAX_SIZE,
                               &options->diff_text, error)
             : !git_diff(options->revision, &options->diff_text, error))
        return false;
    options->settings.diff = &options->diff;
    if (options->settings.search.strategy != &strategy_hill && !options->socket)
        warning_print("only hill aims at a change, so %s will just report on it",
                      options->settings.search.strategy->name);
    return diff_parse(&options->diff, text_view(&options->diff_text), error) ||
           error_set(error, "%s: %s", file ? file : "git's diff", error->message);
}

bool options_load_for_project(struct options *options, struct error *error)
{
    return known_load(&options->settings.known, &options->known_files, error) &&
           (!(options->diff_file || options->revision) || load_diff(options, error));
}

bool options_load(struct options *options, struct error *error)
{
    struct exec_settings *exec = &options->settings.exec;
    load_damage(options);
    exec->words = &options->words;
    exec->spec = registry_compose(options->generator ? options->generator : SPEC_BYTES,
                                  &options->generator_options, error);
    if (!exec->spec || !dictionary_load(&options->words, &options->dictionaries, error))
        return false;
    namespace_collect(&options->words);
    return options_load_for_project(options, error);
}

void options_free(struct options *options)
{
    dictionary_free(&options->words);
    strings_free(&options->generator_options);
    strings_free(&options->settings.seed_paths);
    strings_free(&options->settings.exec.subject);
    strings_free(&options->operands);
    strings_free(&options->dictionaries);
    strings_free(&options->known_files);
    strings_free(&options->settings.known);
    strings_free(&options->given);
    text_free(&options->diff_text);
    diff_free(&options->diff);
    strings_free(&options->owned);
}

void options_format_help(const char *program, const struct executor_type *executor,
                         struct text *out)
{
    text_printf(out, "Usage: %s [COMMAND] [OPTION...]%s\n\nCommands:\n", program,
                executor->takes_command ? " -- PROGRAM [ARGUMENT...]" : "");
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        flags_format_row(commands[i].name, commands[i].operands, commands[i].help, out);
        text_puts(out, "\n");
    }
    struct flag joined[FLAGS_MOST + 1];
    join_tables(executor, joined);
    if (executor->takes_command)
        text_puts(
            out,
            "\nPROGRAM has its own main, and was built with CC=bediv-cc. Each @@ in its arguments\n"
            "stands for the input's file; with none, it gets the input as its standard input.\n"
            "`bediv fuzz HARNESS...`, with no --, shares one budget among harnesses' "
            "properties.\n");
    text_puts(out, "\nOptions:\n");
    flags_format_help(joined, ALL, out);
    text_printf(out, "With neither --time nor --runs, a test stops after %d s or %d runs.\n",
                TEST_SECONDS, TEST_RUNS);
    text_puts(out, "A test also takes options from the variable BEDIV_OPTIONS.\n");
    strategy_format_help(out);
    text_printf(out, "\nGenerators%s:\n",
                executor->prepare ? "" : ", for a harness that defines LLVMFuzzerTestOneInput");
    spec_format_help(out);
    if (!executor->prepare)
        text_puts(out,
                  "Such a harness also takes libFuzzer's command line, which -help=1 describes.\n");
    text_puts(out,
              "\nExit status: 0 no failure, 1 failures found, 2 bediv could not do its job.\n");
}
