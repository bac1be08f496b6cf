#include "cli/libfuzzer/flags.h"

#include "base/process.h"
#include "executor/forked.h"
#include "executor/target.h"

#include <math.h>

static bool parse_path(const char *value, void *field, struct error *error)
{
    (void)error;
    *(const char **)field = *value ? value : NULL;
    return true;
}

#define NUMBER(name, preset, help)                                                            \
    {                                                                                         \
        "-" #name, "N", 1, flag_integer, offsetof(struct libfuzzer_flags, name), preset, help \
    }
#define PATH(name, help)                                                                     \
    {                                                                                        \
        "-" #name, "PATH", 1, parse_path, offsetof(struct libfuzzer_flags, name), NULL, help \
    }

static const struct flag table[] = {
    NUMBER(runs, "-1", "stop after N runs, the seeds among them"),
    NUMBER(max_total_time, NULL, "stop after N seconds"),
    NUMBER(seed, NULL, "the random seed; 0 picks one"),
    NUMBER(max_len, NULL, "the longest input, in bytes"),
    NUMBER(only_ascii, NULL, "make only printing characters and blanks"),
    NUMBER(reduce_inputs, "1", "0 keeps a new input, though a shorter one does as much"),
    PATH(dict, "a dictionary"),
    PATH(seed_inputs, "more seeds, with commas between; or @FILE, which lists them"),
    PATH(stop_file, "stop once this file has anything in it"),
    NUMBER(timeout, "1200", "seconds for one input"),
    NUMBER(rss_limit_mb, "2048", "limit on the subject's memory"),
    NUMBER(malloc_limit_mb, NULL, "and on one allocation, under a sanitizer; 0 is the same"),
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
    NUMBER(print_coverage, NULL, "end with each function's coverage"),
    NUMBER(print_full_coverage, NULL, "or with the lines that each has and has not reached"),
    NUMBER(handle_segv, "1", "0 lets that signal end the run, with no report of bediv's"),
    NUMBER(handle_bus, "1", "the same"),
    NUMBER(handle_abrt, "1", "the same"),
    NUMBER(handle_ill, "1", "the same"),
    NUMBER(handle_fpe, "1", "the same"),
    NUMBER(handle_trap, "1", "the same"),
    NUMBER(handle_xfsz, "1", "the same"),
    NUMBER(handle_int, "1", "the same"),
    NUMBER(handle_term, "1", "the same"),
    NUMBER(handle_usr1, "1", "the same; otherwise the signal stops the search, with status 0"),
    NUMBER(handle_usr2, "1", "the same"),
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
                                        "-shrink",
                                        "-use_cmp",
                                        "-use_memmem",
                                        "-use_counters",
                                        "-keep_seed",
                                        "-print_funcs",
                                        "-print_pcs",
                                        "-report_slow_units",
                                        "-handle_winexcept",
                                        "-purge_allocator_interval",
                                        "-reduce_depth",
                                        "-cross_over_uniform_dist",
                                        "-fork_corpus_groups",
                                        "-entropic_scale_per_exec_time",
                                        "-entropic_number_of_rarest_features",
                                        "-entropic_feature_frequency_threshold"};
    for (size_t i = 0; i < LENGTH(names); i++)
        if (view_is(name, names[i]))
            return true;
    return false;
}

bool libfuzzer_is_flag(const char *word)
{
    size_t size = word[0] == '-' ? strspn(word + 1, "abcdefghijklmnopqrstuvwxyz0123456789_") : 0;
    return size > 1 && word[1 + size] == '=';
}

static bool take_flag(struct flags *parser, const char *word, struct error *error)
{
    const struct flag *flag = flags_look_up(parser, word);
    const char *value = strchr(word, '=');
    if (flag && value)
        return flags_set(parser, flag, value + 1, error);
    if (!is_needless((struct view){word, strcspn(word, "=")}) && strcmp(word, "--") != 0)
        warning_print("the flag '%s' is ignored; -help=1 lists those that apply", word);
    return true;
}

/* bediv's own options go to their own parser, as those of the command fuzz. */
static bool take_arguments(struct libfuzzer_flags *flags, int argc, char **argv,
                           struct error *error)
{
    AUTO_FREE char **own = memory_zeroed((size_t)argc + 2, sizeof *own);
    struct strings operands = {0};
    int count = 2;
    struct flags parser = {table, flags};
    bool done = flags_set_presets(&parser, error);
    own[0] = own[1] = "fuzz";
    for (int at = 1; done && at < argc && !flags->ignore_remaining_args; at++) {
        struct option_use use = options_look_up(argv[at]);
        if (argv[at][0] != '-')
            strings_add(&operands, text_format("%s", argv[at]));
        else if (use.suits_libfuzzer)
            own[count++] = argv[at];
        else
            done = take_flag(&parser, argv[at], error);
        if (use.takes_next_word && ++at < argc && use.suits_libfuzzer)
            own[count++] = argv[at];
    }
    done = done && options_parse(&flags->options, &executor_forked, count, own, error);
    flags->options.operands = operands;
    return done;
}

static size_t count_workers(const struct libfuzzer_flags *flags)
{
    int64_t allowed = flags->workers > 0 ? flags->workers : (int64_t)process_count_cores() / 2;
    int64_t count = MAX(flags->fork, MIN(flags->jobs, allowed));
    return (size_t)MIN(MAX(count, 1), MAX_JOBS);
}

static uint64_t bytes_of(int64_t megabytes)
{
    return (uint64_t)(megabytes > 0 ? MIN(megabytes, INT32_MAX) : INT32_MAX) << 20;
}

static uint64_t unhandled_signals(const struct libfuzzer_flags *flags)
{
#define UNLESS(flag, number) ((uint64_t)!flags->handle_##flag << (number))
    return UNLESS(segv, SIGSEGV) | UNLESS(bus, SIGBUS) | UNLESS(abrt, SIGABRT) |
           UNLESS(ill, SIGILL) | UNLESS(fpe, SIGFPE) | UNLESS(trap, SIGTRAP) |
           UNLESS(xfsz, SIGXFSZ) | UNLESS(int, SIGINT) | UNLESS(term, SIGTERM) |
           UNLESS(usr1, SIGUSR1) | UNLESS(usr2, SIGUSR2);
}

static void fill_settings(const struct libfuzzer_flags *flags, struct settings *settings)
{
    settings->mode = MODE_LIBFUZZER;
    settings->exec.property = &target_property;
    settings->search.seed = flags->seed ? (uint64_t)flags->seed : settings->search.seed;
    settings->search.runs = flags->runs >= 0 ? (uint64_t)flags->runs : UINT64_MAX;
    settings->stop.time = flags->max_total_time > 0 ? (double)flags->max_total_time : INFINITY;
    settings->stop.file = flags->stop_file;
    settings->exec.timeout = flags->timeout > 0 ? (double)flags->timeout : INT32_MAX;
    settings->exec.memory = bytes_of(flags->rss_limit_mb);
    settings->exec.allocation_limit = flags->malloc_limit_mb ? bytes_of(flags->malloc_limit_mb) : 0;
    settings->exec.unhandled_signals = unhandled_signals(flags);
    settings->exec.input_limit = RAW_INPUT_LIMIT;
    settings->exec.max_input = (size_t)MIN(MAX(flags->max_len, 0), RAW_INPUT_LIMIT);
    if (settings->exec.budget_grows)
        settings->exec.max_choices =
            MAX(settings->exec.max_choices, settings->exec.max_input + SEEDS_SLACK);
    settings->exec.ignores_leaks = !flags->detect_leaks;
    settings->exec.shows_stdout = !(flags->close_fd_mask & 1);
    settings->exec.shows_stderr = !(flags->close_fd_mask & 2);
    settings->exec.ends_by_exit = true;
    settings->search.jobs = count_workers(flags);
}

bool libfuzzer_parse_flags(struct libfuzzer_flags *flags, int argc, char **argv,
                           struct error *error)
{
    *flags = (struct libfuzzer_flags){0};
    if (!take_arguments(flags, argc, argv, error))
        return false;
    if (flags->dict)
        strings_add(&flags->options.dictionaries, text_format("%s", flags->dict));
    fill_settings(flags, &flags->options.settings);
    return true;
}

bool libfuzzer_list_seed_inputs(const struct libfuzzer_flags *flags, struct strings *paths,
                                struct error *error)
{
    enum { LARGEST_LIST = 64 << 20 };
    CLEANUP(text_free) struct text list = {0};
    if (!flags->seed_inputs)
        return true;
    if (*flags->seed_inputs != '@')
        text_puts(&list, flags->seed_inputs);
    else if (!file_read_text(flags->seed_inputs + 1, LARGEST_LIST, &list, error))
        return false;
    size_t before = paths->count;
    for (char *rest = list.data, *item; (item = strsep(&rest, ",\r\n"));) {
        struct view path = file_exists(item) ? view_of(item) : view_trim(view_of(item));
        if (!path.size)
            continue;
        strings_add(paths, memory_copy(path.data, path.size));
        if (!file_exists(paths->items[paths->count - 1]))
            return error_set(error, "-seed_inputs names %.*s, and there is no such file",
                             (int)path.size, path.data);
    }
    return paths->count > before ||
           error_set(error, "-seed_inputs=%s names no file", flags->seed_inputs);
}

void libfuzzer_format_help(const char *program, struct text *out)
{
    text_printf(
        out,
        "Usage: %s [-FLAG=VALUE...] [FOLDER... | FILE...]\n\n"
        "Folders hold inputs to start from, and the first gets the new ones. Files are only run.\n"
        "This is libFuzzer's command line; --help describes bediv's own.\n\nFlags:\n",
        program);
    flags_format_help(table, 1, out);
    text_puts(out,
              "\nThese options work here too: --generator, --generator-option, --start, --damage,\n"
              "--dict, --strategy, --max-choices, --store-size and --fail-allocations.\n");
}

int libfuzzer_refuse(const struct error *error)
{
    error_print(error);
    return EXIT_USAGE;
}
