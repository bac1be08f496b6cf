/* SARIF 2.1.0: a result for each finding, and a notification for each property that could not run.
 */
#ifndef BEDIV_CLI_RESULTS_SARIF_H
#define BEDIV_CLI_RESULTS_SARIF_H

#include "cli/results/outcome.h"

void sarif_format(const struct outcomes *outcomes, struct text *out);

#endif
