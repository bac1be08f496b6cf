/* Reads a compiler's command line, far enough to know whether it links, and what. */
#ifndef BEDIV_CC_COMMAND_LINE_H
#define BEDIV_CC_COMMAND_LINE_H

#include "base/base.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

bool command_line_is_one_of(const char *word, const char *const *list);

/* The zero value is an empty command line. */
struct command_line {
    bool has_input, stops_before_link, is_shared, is_sanitized;
    bool lacks_default_libraries, names_libc, uses_libcxx, has_static_cxx;
    bool next_is_value, next_is_language, is_header_language;
};

void command_line_add(struct command_line *line, const char *argument);

#endif
