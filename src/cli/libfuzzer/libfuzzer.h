/* libFuzzer's command line, for a harness that defines LLVMFuzzerTestOneInput. It is a front end
 * only: the campaign, the workers and the shrinker are those of bediv's own commands. */
#ifndef BEDIV_CLI_LIBFUZZER_LIBFUZZER_H
#define BEDIV_CLI_LIBFUZZER_LIBFUZZER_H

#include "base/base.h"

/* Whether the arguments have one of its flags, or a path where a command would be. */
bool libfuzzer_is_meant(int argc, char **argv);

/* Returns libFuzzer's exit status. */
int libfuzzer_main(int argc, char **argv);

#endif
