#include "cli/options.h"

#include "base/clock.h"
#include "base/spelling.h"
#include "base/units.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const struct {
    const char *name, *operands, *help;
} commands[COMMAND_COUNT] = {
    {"test", "[PROPERTY...]", "replay the kept failures, then search briefly (the default)"},
    {"fuzz", "[PROPERTY]", "run a campaign; the same --out again resumes it"},
    {"replay", "CASE...", "run saved cases in this process, so that a debugger works"},
    {"shrink", "CASE", "shrink a failing case, with no limit but --time and --runs"},
    {"sample", "[PROPERTY]", "print generated inputs with their verdicts"},
    {"list", "", "name the properties"},
};

enum {
    TEST = 1 << COMMAND_TEST,
    FUZZ = 1 << COMMAND_FUZZ,
    REPLAY = 1 << COMMAND_REPLAY,
    SHRINK = 1 << COMMAND_SHRINK,
    SAMPLE = 1 << COMMAND_SAMPLE,
    SEARCHES = TEST | FUZZ,
    RUNS_CASES = SEARCHES | REPLAY | SHRINK | SAMPLE,
    ALL = (1 << COMMAND_COUNT) - 1,
};

/* Each stores a value in its field. An error says what was expected. */
typedef bool parser(const char *value, void *field, struct error *error);

static bool parse_flag(const char *value, void *field, struct error *error)
{
    (void)value, (void)error;
    return *(bool *)field = true;
}

static bool parse_path(const char *value, void *field, struct error *error)
{
    *(const char **)field = value;
    return *value || error_set(error, "a path");
}

static bool parse_paths(const char *value, void *field, struct error *error)
{
    paths_add(field, text_format("%s", value));
    return *value || error_set(error, "a path");
}

static bool parse_number(const char *value, void *field, struct error *error)
{
    return view_to_number(view_of(value), 10, field) ||
           error_set(error, "a whole number from 0 to 2^64 - 1");
}

static bool parse_budget(const char *value, void *field, struct error *error)
{
    uint64_t *budget = field;
    return (parse_number(value, field, error) && *budget >= 1 && *budget <= CHOICE_LIMIT) ||
           error_set(error, "a whole number from 1 to %d", CHOICE_LIMIT);
}

static bool parse_duration(const char *value, void *field, struct error *error)
{
    return (units_parse_duration(value, field) && *(double *)field >= 1e-3) ||
           error_set(error, "a duration of at least 1ms, such as 500ms, 90s, 10m or 2h");
}

static bool parse_size(const char *value, void *field, struct error *error)
{
    return (units_parse_size(value, field) && *(uint64_t *)field >= 1 << 20) ||
           error_set(error, "a size of at least 1M, such as 512M or 2G");
}

static bool parse_probability(const char *value, void *field, struct error *error)
{
    return (units_parse_decimal(value, field) && *(double *)field <= 1) ||
           error_set(error, "a number from 0 to 1");
}

static bool parse_strategy(const char *value, void *field, struct error *error)
{
    error_set(error, "one of");
    for (const struct strategy_type *const *type = strategy_types; *type; type++) {
        *(const struct strategy_type **)field = *type;
        if (strcmp(value, (*type)->name) == 0)
            return true;
        error_set(error, "%s %s%s", error->message, (*type)->name, type[1] ? "," : "");
    }
    return false;
}

#define AT(field) offsetof(struct options, field)

static const struct option {
    const char *name, *value; /* a flag has no value */
    unsigned commands;
    parser *parse;
    size_t offset;
    const char *preset, *test_preset;
    const char *help;
} table[] = {
    {"--time", "DURATION", SEARCHES | SHRINK, parse_duration, AT(settings.time), NULL, "2s",
     "stop after this long, such as 90s or 2h"},
    {"--runs", "N", SEARCHES | SHRINK, parse_number, AT(settings.runs), NULL, "10000",
     "stop after N runs"},
    {"--seed", "N", SEARCHES | SAMPLE, parse_number, AT(settings.seed), NULL, NULL,
     "the random seed; a new one by default"},
    {"--strategy", "NAME", SEARCHES, parse_strategy, AT(settings.strategy), NULL, NULL,
     "how to search; see below"},
    {"--out", "DIR", SEARCHES, parse_path, AT(settings.out), NULL, NULL,
     "one property's folder; bediv-out/PROPERTY by default"},
    {"--stop-on-failure", NULL, SEARCHES, parse_flag, AT(settings.stop_on_failure), NULL, NULL,
     "end at the first failure, as a test does"},
    {"--timeout", "DURATION", SEARCHES | SHRINK | SAMPLE, parse_duration, AT(settings.timeout),
     "1s", NULL, "a case that takes longer is a failure"},
    {"--memory", "SIZE", SEARCHES | SHRINK | SAMPLE, parse_size, AT(settings.memory), "2G", NULL,
     "limit on a worker's private resident memory"},
    {"--max-choices", "N", RUNS_CASES, parse_budget, AT(settings.max_choices), "10000", NULL,
     "a case's budget of choices and bytes"},
    {"--dict", "FILE", RUNS_CASES, parse_paths, AT(dictionaries), NULL, NULL,
     "words for bd_word and the generators; may be repeated"},
    {"--epsilon", "P", SEARCHES, parse_probability, AT(settings.epsilon), "0.2", NULL,
     "how often BeDivFuzz picks a mutation by coin"},
    {"--cases", "DIR", TEST, parse_path, AT(settings.cases), "bediv-cases", NULL,
     "test: also replay DIR/PROPERTY/*.case"},
    {"--junit", "FILE", TEST, parse_path, AT(junit), NULL, NULL,
     "test: also write the results as JUnit XML"},
    {"-n", "N", SAMPLE, parse_number, AT(samples), "10", NULL, "sample: how many inputs"},
    {"--help", NULL, ALL, parse_flag, AT(help), NULL, NULL, "show this text"},
    {"--version", NULL, ALL, parse_flag, AT(version), NULL, NULL, "show bediv's version"},
};

static const struct option *find(struct view name, struct error *error)
{
    struct spelling nearest = spelling_start(name);
    for (const struct option *option = table; option < table + LENGTH(table); option++) {
        if (view_is(name, option->name) || (view_is(name, "-h") && option->offset == AT(help)))
            return option;
        spelling_consider(&nearest, option->name);
    }
    error_set(error, "unknown option '%.*s'; the nearest is %s, and --help lists them all",
              VIEW_BRIEFLY(name), nearest.best);
    return NULL;
}

static bool set(struct options *options, const struct option *option, const char *value,
                struct error *error)
{
    return option->parse(value, (char *)options + option->offset, error) ||
           error_set(error, "%s takes %s, not '%s'", option->name, error->message, value);
}

/* Takes the option at argv[*at], and its value. */
static const struct option *take_option(struct options *options, char **argv, int argc, int *at,
                                        struct error *error)
{
    const char *word = argv[*at];
    const char *value = strchr(word, '=');
    const struct option *option = find((struct view){word, strcspn(word, "=")}, error);
    if (!option)
        return NULL;
    if (value && !option->value) {
        error_set(error, "%s takes no value", option->name);
        return NULL;
    }
    if (!value && option->value && (*at + 1 == argc || strncmp(argv[*at + 1], "--", 2) == 0)) {
        error_set(error, "%s needs a value: %s %s", option->name, option->name, option->value);
        return NULL;
    }
    value = value ? value + 1 : option->value ? argv[++*at] : "";
    return set(options, option, value, error) ? option : NULL;
}

/* A command's name wins over a property's. */
static bool take_command(struct options *options, const char *word)
{
    for (enum command command = 0; command < COMMAND_COUNT; command++) {
        if (strcmp(word, commands[command].name) == 0) {
            options->command = command;
            return true;
        }
    }
    return false;
}

/* Small enough to type, and to survive a trip through JSON. */
static uint64_t fresh_seed(void)
{
    return rng_mix((uint64_t)(clock_seconds() * 1e9) + rng_mix((uint64_t)getpid())) >> 33;
}

/* A test has both of its default limits or neither: `test --time 1m` is not cut short by runs. */
static bool complete(struct options *options, const bool *given, struct error *error)
{
    bool is_test = options->command == COMMAND_TEST;
    bool limited = false;
    for (size_t i = 0; i < LENGTH(table); i++)
        limited |= given[i] && table[i].test_preset;
    for (size_t i = 0; i < LENGTH(table); i++) {
        const struct option *option = &table[i];
        const char *preset =
            is_test && !limited && option->test_preset ? option->test_preset : option->preset;
        if (given[i] && !(option->commands & 1U << options->command) && !options->help)
            return error_set(error, "%s does not apply to the command '%s'", option->name,
                             commands[options->command].name);
        if (!given[i] && preset && !set(options, option, preset, error))
            return false;
    }
    options->settings.is_test = is_test;
    options->settings.stop_on_failure |= is_test;
    return true;
}

bool options_parse(struct options *options, int argc, char **argv, struct error *error)
{
    *options = (struct options){.settings = {.strategy = strategy_types[0],
                                             .seed = fresh_seed(),
                                             .time = INFINITY,
                                             .runs = UINT64_MAX,
                                             .argc = argc,
                                             .argv = argv}};
    bool given[LENGTH(table)] = {false};
    bool has_word = false;
    bool only_operands = false;
    for (int at = 1; at < argc; at++) {
        const char *word = argv[at];
        if (!only_operands && strcmp(word, "--") == 0) {
            only_operands = true;
        } else if (!only_operands && word[0] == '-') {
            const struct option *option = take_option(options, argv, argc, &at, error);
            if (!option)
                return false;
            given[option - table] = true;
        } else {
            if (has_word || !take_command(options, word))
                paths_add(&options->operands, text_format("%s", word));
            has_word = true;
        }
    }
    return complete(options, given, error);
}

void options_free(struct options *options)
{
    paths_free(&options->operands);
    paths_free(&options->dictionaries);
}

static void add_row(struct text *out, const char *name, const char *value, const char *help)
{
    enum { WIDTH = 21 };
    text_printf(out, "  %s %-*s%s", name, WIDTH - (int)strlen(name), value ? value : "", help);
}

void options_format_help(const char *program, struct text *out)
{
    text_printf(out, "Usage: %s [COMMAND] [OPTION...]\n\nCommands:\n", program);
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        add_row(out, commands[i].name, commands[i].operands, commands[i].help);
        text_puts(out, "\n");
    }
    text_puts(out, "\nOptions:\n");
    for (const struct option *option = table; option < table + LENGTH(table); option++) {
        add_row(out, option->name, option->value, option->help);
        if (option->preset)
            text_printf(out, " (%s)", option->preset);
        if (option->test_preset)
            text_printf(out, " (test: %s)", option->test_preset);
        text_puts(out, "\n");
    }
    text_puts(out, "\nStrategies:\n");
    for (const struct strategy_type *const *type = strategy_types; *type; type++) {
        add_row(out, (*type)->name, NULL, (*type)->summary);
        text_puts(out, type == strategy_types ? " (default)\n" : "\n");
    }
    text_puts(out,
              "\nExit status: 0 no failure, 1 failures found, 2 bediv could not do its job.\n");
}
