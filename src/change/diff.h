/* The lines that a unified diff adds, numbered as in the new files. */
#ifndef BEDIV_CHANGE_DIFF_H
#define BEDIV_CHANGE_DIFF_H

#include "base/file.h"

enum { DIFF_MAX_SIZE = 64 << 20 };

struct changed_file {
    char *path; /* without git's b/ */
    struct added_line {
        unsigned number;
        char *text;
    } * lines; /* in order */
    size_t line_count;
    unsigned *removals; /* the line after each place where lines went, and none came */
    size_t removal_count;
};

/* The zero value is empty. */
struct diff {
    struct changed_file *files;
    size_t count;
};

/* Free the diff whatever the result. An error names the line. */
bool diff_parse(struct diff *diff, struct view text, struct error *error);
void diff_free(struct diff *diff);

/* NULL if the diff does not add that line. */
const struct added_line *diff_find_line(const struct changed_file *file, unsigned number);

/* Whether its name is that of a file of C, C++ or Java. */
bool diff_is_source(const char *path);

#endif
