#include "cli/libfuzzer/flags.h"

#include "base/flags.h"
#include "base/memory.h"
#include "base/process.h"
#include "corpus/seeds.h"
#include "executor/target.h"

#include <math.h>
#include <stdlib.h>

static bool parse_integer(const char *value, void *field, struct error *error)
{
    uint64_t size = 0;
    bool is_negative = *value == '-';
    if (!view_to_number(view_of(value + is_negative), 10, &size) || size > INT64_MAX)
        return error_set(error, "a whole number");
    *(int64_t *)field = is_negative ? -(int64_t)size : (int64_t)size;
    return true;
}

static bool parse_path(const char *value, void *field, struct error *error)
{
    (void)error;
    *(const char **)field = *value ? value : NULL;
    return true;
}

#define NUMBER(name, preset, help)                                                 \
    {                                                                              \
        "-" #name, "N", 1, parse_integer, offsetof(struct job, name), preset, help \
    }
#define PATH(name, help)                                                         \
    {                                                                            \
        "-" #name, "PATH", 1, parse_path, offsetof(struct job, name), NULL, help \
    }

static const struct flag table[] = {
    NUMBER(runs, "-1", "stop after N runs, the seeds among them"),
    NUMBER(max_total_time, NULL, "stop after N seconds"),
    NUMBER(seed, NULL, "the random seed; 0 picks one"),
    NUMBER(max_len, NULL, "the longest input, in bytes"),
    PATH(dict, "a dictionary"),
    NUMBER(timeout, "1200", "seconds for one input"),
    NUMBER(rss_limit_mb, "2048", "limit on the subject's memory"),
    NUMBER(detect_leaks, "1", "look for leaks, under LeakSanitizer"),
    PATH(artifact_prefix, "comes before the name of a failing input"),
    PATH(exact_artifact_path, "the whole name instead"),
    NUMBER(merge, NULL, "copy what adds coverage from the other folders into the first"),
    NUMBER(set_cover_merge, NULL, "the same"),
    NUMBER(minimize_crash, NULL, "shrink the failing input that is named"),
    NUMBER(cleanse_crash, NULL, "blank those of its bytes that do not matter"),
    NUMBER(fork, NULL, "run N workers, and go on after the failures that the next three name"),
    NUMBER(ignore_crashes, NULL, "with -fork"),
    NUMBER(ignore_timeouts, "1", "with -fork"),
    NUMBER(ignore_ooms, "1", "with -fork"),
    NUMBER(jobs, NULL, "run N workers of one campaign, or as many as the next allows"),
    NUMBER(workers, NULL, "half of the cores by default"),
    NUMBER(create_missing_dirs, NULL, "make the first folder, and that of the artifacts"),
    NUMBER(close_fd_mask, NULL, "hide the subject's output: 1 standard, 2 error, 3 both"),
    NUMBER(verbosity, "1", "0 leaves out the lines of progress"),
    NUMBER(print_final_stats, NULL, "end with the stat:: lines"),
    NUMBER(error_exitcode, "77", "the status for a crash, an exit or a leak"),
    NUMBER(timeout_exitcode, "70", "the status for a timeout"),
    NUMBER(ignore_remaining_args, NULL, "what follows is for LLVMFuzzerInitialize"),
    NUMBER(help, NULL, "show this text"),
    {0},
};

/* These tune libFuzzer's own search and messages, so there is nothing to warn of. */
static bool is_needless(struct view name)
{
    static const char *const names[] = {"-len_control",
                                        "-use_value_profile",
                                        "-merge_control_file",
                                        "-reload",
                                        "-entropic",
                                        "-cross_over",
                                        "-mutate_depth",
                                        "-shuffle",
                                        "-prefer_small",
                                        "-reduce_inputs",
                                        "-shrink",
                                        "-use_cmp",
                                        "-use_memmem",
                                        "-use_counters",
                                        "-keep_seed",
                                        "-print_funcs",
                                        "-print_pcs",
                                        "-report_slow_units"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (view_is(name, names[i]))
            return true;
    return false;
}

bool job_is_flag(const char *word)
{
    size_t size = word[0] == '-' ? strspn(word + 1, "abcdefghijklmnopqrstuvwxyz0123456789_") : 0;
    return size > 1 && word[1 + size] == '=';
}

static bool take_flag(struct job *job, const char *word, struct error *error)
{
    struct view name = {word, strcspn(word, "=")};
    for (const struct flag *flag = table; flag->name && word[name.size]; flag++)
        if (view_is(name, flag->name))
            return flag->parse(word + name.size + 1, (char *)job + flag->offset, error) ||
                   error_set(error, "%s takes %s, not '%s'", flag->name, error->message,
                             word + name.size + 1);
    if (!is_needless(name) && strcmp(word, "--") != 0)
        warning_print("the flag '%s' is ignored; -help=1 lists those that apply", word);
    return true;
}

/* bediv's own options go to their own parser, as those of the command fuzz. */
static bool take_arguments(struct job *job, int argc, char **argv, struct error *error)
{
    char **own = memory_zeroed((size_t)argc + 2, sizeof *own);
    struct strings operands = {0};
    int count = 2;
    bool done = true;
    own[0] = own[1] = "fuzz";
    for (int at = 1; done && at < argc && !job->ignore_remaining_args; at++) {
        struct option_use use = options_look_up(argv[at]);
        if (argv[at][0] != '-')
            strings_add(&operands, text_format("%s", argv[at]));
        else if (use.suits_libfuzzer)
            own[count++] = argv[at];
        else
            done = take_flag(job, argv[at], error);
        if (use.takes_next_word && ++at < argc && use.suits_libfuzzer)
            own[count++] = argv[at];
    }
    done = done && options_parse(&job->options, count, own, error);
    job->options.operands = operands;
    job->options.settings.argc = argc;
    job->options.settings.argv = argv;
    free(own);
    return done;
}

static size_t count_workers(const struct job *job)
{
    int64_t allowed = job->workers > 0 ? job->workers : (int64_t)process_count_cores() / 2;
    int64_t count = MAX(job->fork, MIN(job->jobs, allowed));
    return (size_t)MIN(MAX(count, 1), MAX_JOBS);
}

static void fill_settings(const struct job *job, struct settings *settings)
{
    settings->property = &target_property;
    settings->seed = job->seed ? (uint64_t)job->seed : settings->seed;
    settings->runs = job->runs >= 0 ? (uint64_t)job->runs : UINT64_MAX;
    settings->time = job->max_total_time > 0 ? (double)job->max_total_time : INFINITY;
    settings->timeout = job->timeout > 0 ? (double)job->timeout : INT32_MAX;
    settings->memory =
        (uint64_t)(job->rss_limit_mb > 0 ? MIN(job->rss_limit_mb, INT32_MAX) : INT32_MAX) << 20;
    settings->max_input = (size_t)MIN(MAX(job->max_len, 0), CHOICE_LIMIT - SEEDS_SLACK);
    if (settings->budget_may_grow)
        settings->max_choices = MAX(settings->max_choices, settings->max_input + SEEDS_SLACK);
    settings->ignores_leaks = !job->detect_leaks;
    settings->shows_stdout = !(job->close_fd_mask & 1);
    settings->shows_stderr = !(job->close_fd_mask & 2);
    settings->ends_by_exit = true;
    settings->jobs = count_workers(job);
}

bool job_parse(struct job *job, int argc, char **argv, struct error *error)
{
    *job = (struct job){0};
    for (const struct flag *flag = table; flag->name; flag++)
        if (flag->preset)
            flag->parse(flag->preset, (char *)job + flag->offset, error);
    if (!take_arguments(job, argc, argv, error))
        return false;
    if (job->dict)
        strings_add(&job->options.dictionaries, text_format("%s", job->dict));
    fill_settings(job, &job->options.settings);
    return true;
}

void job_format_help(const char *program, struct text *out)
{
    text_printf(
        out,
        "Usage: %s [-FLAG=VALUE...] [FOLDER... | FILE...]\n\n"
        "Folders hold inputs to start from, and the first gets the new ones. Files are only run.\n"
        "This is libFuzzer's command line; --help describes bediv's own.\n\nFlags:\n",
        program);
    for (const struct flag *flag = table; flag->name; flag++) {
        char *usage = text_format("%s=%s", flag->name, flag->value);
        text_printf(out, "  %-27s%s", usage, flag->help);
        text_printf(out, flag->preset ? " (%s)\n" : "\n", flag->preset);
        free(usage);
    }
    text_puts(out,
              "\nThese options work here too: --generator, --generator-option, --start, --damage,\n"
              "--dict, --strategy and --max-choices.\n");
}

int job_refuse(const struct error *error)
{
    error_print(error);
    return EXIT_USAGE;
}
