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
    bool has_source, uses_lto;
    bool has_other_code; /* than C and C++ that become objects for x86-64 by way of clang itself */
    bool next_is_value, next_is_language, next_is_target;
    bool is_header_language, is_source_language;
};

void command_line_add(struct command_line *line, const char *argument);

#endif
