/* libFuzzer's flags, and the settings that they stand for. */
#ifndef BEDIV_CLI_LIBFUZZER_FLAGS_H
#define BEDIV_CLI_LIBFUZZER_FLAGS_H

#include "cli/options.h"

/* Each number is that of the flag of its name. */
struct libfuzzer_flags {
    struct options options; /* its operands are the paths */
    int64_t runs, seed, max_total_time, timeout, rss_limit_mb, max_len, detect_leaks;
    int64_t merge, set_cover_merge, minimize_crash, cleanse_crash, help;
    int64_t fork, jobs, workers, ignore_crashes, ignore_timeouts, ignore_ooms;
    int64_t verbosity, print_final_stats, close_fd_mask, create_missing_dirs;
    int64_t error_exitcode, timeout_exitcode, ignore_remaining_args;
    const char *artifact_prefix, *exact_artifact_path, *dict;
};

enum { EXIT_USAGE = 1, EXIT_OUT_OF_MEMORY = 71, EXIT_INTERRUPTED = 72 };

bool libfuzzer_is_flag(const char *word);

/* The arguments must outlast the flags. Free its options whatever the result. */
bool libfuzzer_parse_flags(struct libfuzzer_flags *flags, int argc, char **argv,
                           struct error *error);
void libfuzzer_format_help(const char *program, struct text *out);

/* Prints the error, and returns the exit status. */
int libfuzzer_refuse(const struct error *error);

#endif
