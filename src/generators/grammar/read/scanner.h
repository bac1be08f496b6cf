/* Reads the names, punctuation and strings of a grammar's file, for both readers. Each call skips
 * the blanks and comments after what it takes. After the first error the text seems to have ended,
 * so a reader need not check each step. */
#ifndef BEDIV_GENERATORS_GRAMMAR_SCANNER_H
#define BEDIV_GENERATORS_GRAMMAR_SCANNER_H

#include "base/error.h"
#include "generators/charset.h"

struct scanner {
    struct view rest;
    const char *path;
    uint32_t line;
    bool has_failed;
    struct error *error;
};

struct scanner scanner_start(struct view text, const char *path, struct error *error);
PRINTF(2, 3) void scanner_fail(struct scanner *scanner, const char *format, ...);

/* Fails with "expected ...", and shows what stands there. */
void scanner_fail_expected(struct scanner *scanner, const char *expected);

/* The first looks at what comes next, the second takes it if it is there, and the third fails if it
 * is not. */
bool scanner_sees(const struct scanner *scanner, const char *mark);
bool scanner_take(struct scanner *scanner, const char *mark);
void scanner_expect(struct scanner *scanner, const char *mark);

/* A name or a number. It is empty if there is none. */
struct view scanner_take_name(struct scanner *scanner);
struct view scanner_expect_name(struct scanner *scanner);
bool scanner_take_keyword(struct scanner *scanner, const char *keyword);

/* Passes over code in brackets, which nest. */
void scanner_skip_code(struct scanner *scanner, char open, char close);

/* A string in single or double quotes, with its escapes decoded, on the heap. */
struct view scanner_take_string(struct scanner *scanner);

/* Reads a set such as [a-z_], and adds its characters. */
void scanner_take_set(struct scanner *scanner, struct charset *set);

#endif
