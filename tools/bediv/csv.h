/* Reads delimited text row by row, with quotes as in RFC 4180 and any line ending. */
#ifndef BEDIV_TOOL_CSV_H
#define BEDIV_TOOL_CSV_H

#include "base/view.h"

struct csv {
    struct view rest;
    char delimiter; /* a space stands for any run of blanks */
    size_t lines_read;

    /* The current row, without any empty cells at its end. */
    size_t line, count;
    bool has_delimiter;  /* even if only empty cells follow it */
    bool has_open_quote; /* a quote ran to the end of the text */
    struct text cells;
    size_t *starts;
};

/* The text is as file_read_text gives it, and must outlast the reader. */
struct csv csv_start(struct view text, char delimiter);
void csv_free(struct csv *csv);

/* Moves to the next row that is not blank. */
bool csv_next(struct csv *csv);

/* Trimmed, and empty past the row's end. It lasts until the next row. */
const char *csv_cell(const struct csv *csv, size_t index);

/* The first cell with this text, in any letter case, or SIZE_MAX. */
size_t csv_find(const struct csv *csv, const char *text);

/* Reads the whole cell as a finite number that is not negative. */
bool csv_number(const struct csv *csv, size_t index, double *number);

#endif
