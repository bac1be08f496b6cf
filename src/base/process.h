/* Runs other programs, and counts the cores. No shell is involved, so arguments need no quoting. */
#ifndef BEDIV_BASE_PROCESS_H
#define BEDIV_BASE_PROCESS_H

#include "base/text.h"

#include <sys/types.h>

/* Runs a program from PATH with `input` on its standard input, and appends what it prints. Returns
 * whether it ran and succeeded. */
bool process_run(const char *const *arguments, const struct text *input, struct text *output);

/* The same, but the program's standard error is shown and not discarded. */
bool process_run_showing_errors(const char *const *arguments, const struct text *input,
                                struct text *output);

/* Starts a program from PATH that reads and writes `socket`. Returns 0 if it could not. */
pid_t process_start(const char *const *arguments, int socket);
bool process_wait(pid_t pid); /* whether it was started, and succeeded */

bool process_on_path(const char *program);
char *process_find(const char *program); /* where, on the heap, or NULL */

/* As _exit, which ThreadSanitizer would hold up for a second if there are threads. */
_Noreturn void process_exit(int status);

/* How many cores this process may use, by its affinity and its container's quota. */
size_t process_count_cores(void);

#endif
