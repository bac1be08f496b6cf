/* Says which of a diff's files a path in the debugging information stands for. A diff's paths are
 * relative to some folder, and a build may compile copies, so the lines' text has the last word. */
#ifndef BEDIV_CHANGE_SOURCES_H
#define BEDIV_CHANGE_SOURCES_H

#include "change/diff.h"

/* To start, set `diff` and zero the rest. */
struct sources {
    const struct diff *diff;
    struct source_match {
        char *path;
        const struct changed_file *file; /* or NULL */
    } * matches;
    size_t count;
    struct error misfit; /* of the first file that is the diff's by its path, but not by its text */
};

/* The pointer lasts until the next call, and its path as long as the sources. */
const struct source_match *sources_match(struct sources *sources, const char *path);
void sources_free(struct sources *sources);

#endif
