/* The text of -print_coverage and -print_full_coverage. */
#ifndef BEDIV_CLI_LIBFUZZER_COVERAGE_REPORT_H
#define BEDIV_CLI_LIBFUZZER_COVERAGE_REPORT_H

#include "cli/libfuzzer/flags.h"

static inline bool coverage_report_is_wanted(const struct libfuzzer_flags *flags)
{
    return flags->print_coverage || flags->print_full_coverage;
}

/* Prints what the flags ask for. A function's hits are the unique traces through it, if there are
 * `counts`, and at least 1 if it was reached. */
void coverage_report_print(const struct libfuzzer_flags *flags, const struct branches *branches,
                           const struct seen_coverage *seen, const struct trace_counts *counts);

#endif
