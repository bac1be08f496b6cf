/* Turns addresses into places in the source, with a symbolizer. That is another process, so a
 * worker never does it. */
#ifndef BEDIV_COVERAGE_SYMBOLS_H
#define BEDIV_COVERAGE_SYMBOLS_H

#include "base/text.h"

/* What is unknown is empty, or 0. */
struct symbol {
    size_t address; /* its index among those that were asked about */
    const char *function, *file;
    unsigned line;
};

/* In the order of the addresses, with at least one for each. An address in inlined code has
 * several, the innermost first. */
struct symbols {
    struct symbol *items;
    size_t count;
    struct text storage;
};

/* `path` names an ELF file or a listing, or is empty for this program. The addresses are the file's
 * own. */
struct symbols symbols_look_up(const char *path, const uint64_t *addresses, size_t count);
void symbols_free(struct symbols *symbols);

/* From now on an empty path stands for this file, which is a whole program, and not for this one.
 */
void symbols_assume_program(const char *path);
bool symbols_program_is_assumed(void);

/* The file that an empty path stands for, on the heap. */
char *symbols_program_path(void);

/* Where to read the file that a path stands for, on the heap. Other processes can open it too. */
char *symbols_file_of(const char *path);

/* Steps past one address's symbols, from a cursor of 0, and returns the one that people would call
 * its place: the innermost that has a line, outside the system's headers. */
const struct symbol *symbols_take_place(const struct symbols *symbols, size_t *cursor);

/* Whether a text such as FILE:LINE names that line. Its path may be relative to any folder. */
bool symbols_is_place(const char *place, const char *file, unsigned line);

/* A function's name, on the heap. If it is long, the arguments of its templates are left out. */
char *symbols_abbreviate(const char *function);

#endif
