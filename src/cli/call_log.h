/* The program's calls of bd_main and bd_test. A worker that runs `main` again must find the call
 * that it was started for, though it may skip some or make them in another order. So a call is
 * known by its stack, its property and its test in GoogleTest, and only then by its turn. */
#ifndef BEDIV_CLI_CALL_LOG_H
#define BEDIV_CLI_CALL_LOG_H

#include "base/text.h"

/* These bracket each call. In a worker, the first does not return from the worker's own call, and
 * gives any other's status. Anywhere else it gives -1. The second returns the status. */
int call_log_begin(const char *property);
int call_log_end(int status);

/* The first, for a command that runs before main; and whether a worker's own call is such. */
void call_log_begin_before_main(void);
bool call_log_is_before_main(void);

/* The calls so far, of which the last is still running, as one line. */
void call_log_format(struct text *out);

/* Makes this process's workers look for the last call of that line. */
void call_log_adopt(const char *line);

#endif
