/* A diff as one campaign sees it: the branches that show each changed line to have run. It is the
 * supervisor's own, and fills in the aim that the workers steer by. */
#ifndef BEDIV_CHANGE_CHANGE_H
#define BEDIV_CHANGE_CHANGE_H

#include "change/pieces.h"
#include "change/tested_lines.h"
#include "diversity/saved_coverage.h"
#include "feedback/aim.h"

/* To start, set the aim and the sources' diff, and zero the rest. */
struct change {
    struct aim *aim;
    struct sources sources;
    uint64_t *modules; /* the keys of those that have been searched */
    size_t module_count;
    struct witnessed_piece {
        struct piece piece;
        uint32_t *witnesses;
        size_t count;
    } * pieces;
    size_t piece_count;
};

/* Searches the modules that have been loaded since the last call. */
bool change_locate(struct change *change, const struct branches *branches, struct error *error);

struct tested_lines change_measure(const struct change *change, const struct trace_counts *counts,
                                   const struct saved_coverage *saved);
void change_free(struct change *change);

#endif
