/* Reads the parts of a pattern that stand for one character: literals, escapes, classes and bracket
 * expressions. */
#ifndef BEDIV_GENERATORS_REGEX_PATTERN_READER_H
#define BEDIV_GENERATORS_REGEX_PATTERN_READER_H

#include "base/error.h"
#include "generators/regex/code_set.h"

struct pattern_reader {
    const char *pattern;
    const char *at;
    struct error *error;
};

/* Moves past the text if that comes next. */
bool pattern_reader_take(struct pattern_reader *reader, const char *text);

/* Fills in the error with a place in the pattern and the cause. Always returns false. */
bool pattern_reader_refuse(const struct pattern_reader *reader, const char *place,
                           const char *cause);

/* Reads one such part into an empty set, and finishes that. The caller frees it in any case. */
bool pattern_reader_read_set(struct pattern_reader *reader, struct code_set *set);

#endif
