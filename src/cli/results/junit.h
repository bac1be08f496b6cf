/* JUnit XML, as Jenkins's schema has it: a suite for each harness, and a case for each property. */
#ifndef BEDIV_CLI_RESULTS_JUNIT_H
#define BEDIV_CLI_RESULTS_JUNIT_H

#include "cli/results/outcome.h"

void junit_format(const struct outcomes *outcomes, struct text *out);

#endif
