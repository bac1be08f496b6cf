/* A failure in libFuzzer's words, which other programs parse. */
#ifndef BEDIV_CLI_LIBFUZZER_CRASH_REPORT_H
#define BEDIV_CLI_LIBFUZZER_CRASH_REPORT_H

#include "cli/libfuzzer/flags.h"
#include "triage/failure_id.h"

/* Tells of the failure that a worker ended in, and returns the exit status for it, or minus the
 * signal if a -handle_ flag says to die of that. */
int crash_report_print(const struct libfuzzer_flags *flags, const struct worker *worker);

/* Writes that worker's input as an artifact. One that cannot be written is printed whole. */
void crash_report_save_input(const struct libfuzzer_flags *flags, const struct worker *worker);

/* Writes `contents` to the artifact that is named for its kind and for `named_by`. If an
 * allocation has failed in the worker, its case goes beside that. */
bool crash_report_save_artifact(const struct libfuzzer_flags *flags, const char *kind,
                                struct view named_by, struct view contents,
                                const struct worker *worker);

/* Tells of an interruption, and returns the exit status for it. */
int crash_report_interrupted(void);

#endif
