/* Finds the code of a diff's lines in one module. A line has a *piece* in each block that has any
 * of its code, so a condition may have several, and so has a line that is inlined twice. */
#ifndef BEDIV_CHANGE_PIECES_H
#define BEDIV_CHANGE_PIECES_H

#include "change/sources.h"
#include "flow/blocks.h"

struct piece {
    const struct changed_file *file;
    const char *source; /* that file, as the debugging information has it */
    unsigned line;
    uint32_t block; /* or, in a module with no blocks, the branch that starts on the line */
    bool is_sure;   /* a statement starts there, and no instruction has just been moved there */
};

/* The zero value is empty. */
struct pieces {
    struct piece *items; /* by file and line */
    size_t count;
};

/* A removal stands for the nearest line that has code. `path` is as for symbols_look_up. */
bool pieces_find(struct pieces *pieces, struct sources *sources, const char *path,
                 const struct branch_range *range, const struct blocks *blocks,
                 struct error *error);

#endif
