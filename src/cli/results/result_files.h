/* The files of --junit and --sarif, which CI systems show. */
#ifndef BEDIV_CLI_RESULTS_RESULT_FILES_H
#define BEDIV_CLI_RESULTS_RESULT_FILES_H

#include "cli/options.h"
#include "cli/results/outcome.h"

/* Writes those that the options ask for. Returns the command's status, and tells of any error. */
enum status result_files_write(const struct outcomes *outcomes, const struct options *options);

#endif
