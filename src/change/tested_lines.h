/* How well each changed line that has code is tested. */
#ifndef BEDIV_CHANGE_TESTED_LINES_H
#define BEDIV_CHANGE_TESTED_LINES_H

#include "base/units.h"
#include "base/view.h"

struct tested_line {
    char *file;   /* as the diff has it */
    char *source; /* as the debugging information has it */
    char *text;
    unsigned number;
    bool is_beside_removal;      /* the diff does not add it, so it has no text */
    double traces, valid_traces; /* unique ones, at the least */
    uint64_t pieces, covered;    /* see pieces.h; saved cases cover too */
    bool is_in_failure;          /* on a finding's stack; a run that fails covers nothing */
};

static inline bool tested_line_has_run(const struct tested_line *line)
{
    return line->covered || line->is_in_failure;
}

/* Its traces, or else a word for how it ran. */
struct label tested_line_show(const struct tested_line *line);

/* The zero value is empty. */
struct tested_lines {
    struct tested_line *items;
    size_t count;
};

/* Copies the line's strings. */
void tested_lines_add(struct tested_lines *lines, struct tested_line line);

/* Sorts them, and makes one of those that are the same line. Shards may have the same traces, and
 * properties do not. */
enum join { JOIN_PIECES, JOIN_SHARDS, JOIN_PROPERTIES };
void tested_lines_settle(struct tested_lines *lines, enum join join);

/* Marks the line at a place such as FILE:LINE, if it is one of them. */
void tested_lines_mark_failure(struct tested_lines *lines, const char *place);

/* From and to a JSON array. The first adds to the lines. */
void tested_lines_parse(struct tested_lines *lines, struct view json);
void tested_lines_format(const struct tested_lines *lines, struct text *out);

void tested_lines_free(struct tested_lines *lines);

#endif
