/* The options that the environment gives to each test, however it is run. */
#ifndef BEDIV_CLI_TEST_OPTIONS_H
#define BEDIV_CLI_TEST_OPTIONS_H

#include "cli/options.h"

#define TEST_OPTIONS_VARIABLE "BEDIV_OPTIONS"

/* As options_parse. For the command `test`, those options come before the command line's. */
bool test_options_parse(struct options *options, const struct executor_type *executor, int argc,
                        char **argv, struct error *error);

#endif
