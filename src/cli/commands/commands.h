/* A harness's commands. Each prints its own results and errors, and returns the exit status. */
#ifndef BEDIV_CLI_COMMANDS_COMMANDS_H
#define BEDIV_CLI_COMMANDS_COMMANDS_H

#include "cli/options.h"
#include "cli/results/outcome.h"

/* These three take the settings of one property, and run inside signals_take_over. The first two
 * add an outcome, which has the status. `socket` is that of a project's supervisor, or 0. */
void command_fuzz(const struct settings *settings, int socket, struct outcomes *outcomes);
void command_test(const struct settings *settings, struct outcomes *outcomes);
enum status command_sample(const struct settings *settings, uint64_t count);

enum status command_replay(const struct exec_settings *settings, const struct strings *cases,
                           bool updates);
enum status command_shrink(const struct settings *given, const struct strings *cases);
enum status command_export(const struct exec_settings *given, const struct strings *folders);
enum status command_distill(const struct exec_settings *given, const struct strings *folders);

#endif
