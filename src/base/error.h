/* Error messages and warnings. A function that can fail fills in a struct error and returns false,
 * and its callers may add to the message before one of them prints it. */
#ifndef BEDIV_BASE_ERROR_H
#define BEDIV_BASE_ERROR_H

#include "base/view.h"

struct error {
    char message[4096];
};

/* Always returns false. The old message may be one of the arguments. */
PRINTF(2, 3) bool error_set(struct error *error, const char *format, ...);

/* Both count from 1. A column is a character of UTF-8. */
struct text_position {
    size_t line;
    size_t column;
};

struct text_position text_position_of(struct view text, size_t offset);

/* As error_set, for a cause at an offset in a text. The message has its line and column, or
 * after a NUL the offset, and what stands there. */
bool error_set_at(struct error *error, struct view text, size_t offset, const char *cause);

/* These write one message to standard error, with control characters escaped. */
enum status error_print(const struct error *error);
PRINTF(1, 2) enum status error_printf(const char *format, ...);
PRINTF(1, 2) void warning_print(const char *format, ...);
PRINTF(1, 2) void note_print(const char *format, ...);

/* If it is set, each warning is also added to it as a line. */
extern struct text *warning_log;

#endif
