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
    int64_t malloc_limit_mb, only_ascii, reduce_inputs, print_coverage, print_full_coverage;
    int64_t handle_segv, handle_bus, handle_abrt, handle_ill, handle_fpe, handle_trap;
    int64_t handle_int, handle_term, handle_xfsz, handle_usr1, handle_usr2;
    const char *artifact_prefix, *exact_artifact_path, *dict, *seed_inputs, *stop_file;
};

enum { EXIT_USAGE = 1, EXIT_OUT_OF_MEMORY = 71, EXIT_INTERRUPTED = 72 };

bool libfuzzer_is_flag(const char *word);

/* The arguments must outlast the flags. Free its options whatever the result. */
bool libfuzzer_parse_flags(struct libfuzzer_flags *flags, int argc, char **argv,
                           struct error *error);
void libfuzzer_format_help(const char *program, struct text *out);

/* Adds the files of -seed_inputs. */
bool libfuzzer_list_seed_inputs(const struct libfuzzer_flags *flags, struct strings *paths,
                                struct error *error);

/* Prints the error, and returns the exit status. */
int libfuzzer_refuse(const struct error *error);

#endif
