/* A failure in libFuzzer's words, which other programs parse. */
#ifndef BEDIV_CLI_LIBFUZZER_CRASH_REPORT_H
#define BEDIV_CLI_LIBFUZZER_CRASH_REPORT_H

#include "cli/libfuzzer/flags.h"
#include "executor/failure.h"

/* Tells of the failure that a worker ended in, and returns the exit status for it. */
int alarm_raise(const struct job *job, const struct worker *worker);

/* Writes that worker's input as an artifact. One that cannot be written is printed whole. */
void alarm_save_input(const struct job *job, const struct worker *worker);

/* Writes `contents` to the artifact that is named for its kind and for `named_by`. */
bool alarm_save(const struct job *job, const char *kind, struct view named_by,
                struct view contents);

/* These return the exit status: after an interruption, and after a worker's orderly end. */
int alarm_interrupted(void);
int alarm_at_exit(const struct worker *worker);

#endif
