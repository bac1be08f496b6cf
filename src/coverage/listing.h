/* A listing stands in for the ELF file of counters that are not in native code. It is text:
 *
 *     bediv-listing 1
 *     file org/example/Parser.java
 *     function org.example.Parser.parse
 *     12
 *     14
 *
 * Each number is the next counter's line, or 0. A counter's address is its index plus 1. Other
 * lines are the writer's own affair. */
#ifndef BEDIV_COVERAGE_LISTING_H
#define BEDIV_COVERAGE_LISTING_H

#include "base/view.h"
#include "coverage/symbols.h"

enum { LISTING_MAX_SIZE = 1 << 30 };

/* A hash of the text, or 0 if it is no listing. */
uint64_t listing_identity(struct view text);

size_t listing_count(struct view text);

/* Takes ownership of the text, and gives one symbol for each address. */
struct symbols listing_look_up(struct text text, const uint64_t *addresses, size_t count);

/* Reads a file, if it is a listing. */
bool listing_read(const char *path, struct text *text);

#endif
