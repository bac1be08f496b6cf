/* What libFuzzer's flags can ask for. Each runs inside signals_take_over, and returns the exit
 * status, or minus a signal to die of. */
#ifndef BEDIV_CLI_LIBFUZZER_MODES_H
#define BEDIV_CLI_LIBFUZZER_MODES_H

#include "cli/libfuzzer/flags.h"

/* In fuzz.c. */
int libfuzzer_fuzz(struct libfuzzer_flags *flags);
int libfuzzer_merge(struct libfuzzer_flags *flags);

/* In single_inputs.c. */
int libfuzzer_replay(struct libfuzzer_flags *flags);
int libfuzzer_minimize(struct libfuzzer_flags *flags);
int libfuzzer_cleanse(struct libfuzzer_flags *flags);

#endif
