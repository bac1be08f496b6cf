/* From a command line to a command on some properties. */
#ifndef BEDIV_CLI_ENTRY_H
#define BEDIV_CLI_ENTRY_H

#include "cli/relaunch.h"
#include "executor/executor.h"

/* The first comes before the second, with the arguments that LLVMFuzzerInitialize is to get. */
void entry_prepare(int argc, char **argv);
int entry_run(struct entry_call call);

/* Both, with another executor. That may choose the subject by its own flags. */
int entry_main(const struct executor_type *executor, int argc, char **argv);

/* A closed standard stream would lend its number to the next file, which would then get the output.
 */
void entry_fill_closed_streams(void);

#endif
