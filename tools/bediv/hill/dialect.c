#include "hill/dialect.h"

#include "csv.h"

#include <ctype.h>
#include <string.h>

#define NONE SIZE_MAX

/* The last bytes are those of the two no-break spaces, which some locales put between thousands. */
#define IN_A_NUMBER "0123456789.,' eE+-\xc2\xa0\xe2\x80\xaf"

/* A number, or a cell that was meant for one: "-3", "1,5", "12x", "NaN", "#N/A". */
static bool is_numeric(const char *cell)
{
    double number = 0;
    bool is_error_value = cell[0] == '#' && isupper((uint8_t)cell[1]) && strpbrk(cell, "/!?");
    const char *digits = cell + strspn(cell, "+-.($'");
    return view_to_double(view_of(cell), &number) || is_error_value ||
           (isdigit((uint8_t)*digits) && strlen(digits + strspn(digits, IN_A_NUMBER)) <= 1);
}

static size_t count_numeric(const struct csv *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->count; i++)
        count += is_numeric(csv_cell(row, i));
    return count;
}

static bool is_comment(const struct csv *row)
{
    return *csv_cell(row, 0) == '#' && !count_numeric(row);
}

/* The delimiter that gives the most rows a numeric cell beside another. The order settles ties:
 * "a;1,5" has a decimal comma. Blanks must win by far, as names and titles have them too. */
static char find_delimiter(struct view text)
{
    enum { ROWS_SAMPLED = 1000 };
    char best = ',';
    size_t most = 0;
    for (const char *each = "\t;,| "; *each; each++) {
        CLEANUP(csv_free) struct csv row = csv_start(text, *each);
        size_t score = 0;
        for (size_t i = 0; i < ROWS_SAMPLED && csv_next(&row); i++)
            if (count_numeric(&row) && strcmp(csv_cell(&row, 0), "#") != 0)
                score += 1U + row.has_delimiter;
        if (score > most && (*each != ' ' || score >= 2 * most)) {
            best = *each;
            most = score;
        }
    }
    return best;
}

static size_t find_heading(const struct csv *row, const char *column)
{
    static const char *const names[] = {"traces",    "count", "counts", "abundance", "abundances",
                                        "frequency", "freq",  "hits",   "n"};
    if (column)
        return csv_find(row, column);
    for (size_t i = 0; i < LENGTH(names); i++)
        if (csv_find(row, names[i]) != NONE)
            return csv_find(row, names[i]);
    return NONE;
}

/* Picks the column of a table without a known heading. `row` is its first row with a numeric
 * cell. */
static bool guess_column(struct dialect *dialect, struct csv *row, struct error *error)
{
    size_t numeric = count_numeric(row);
    size_t width = dialect->width = row->count;
    for (dialect->column = width - 1; !is_numeric(csv_cell(row, dialect->column));)
        dialect->column--;
    bool is_last = true;
    while (is_last && csv_next(row))
        is_last = is_comment(row);
    dialect->is_one_row = is_last && numeric == width && (width > 2 || dialect->delimiter != ',');
    if (numeric == 1 || dialect->is_one_row || (width == 2 && !is_last))
        return true;
    return error_set(error,
                     "line %zu has %zu numbers, and no heading says which is the count; "
                     "name it with --column, or put one count on each line",
                     dialect->first_line, numeric);
}

bool dialect_find(struct dialect *dialect, struct view text, const char *column,
                  struct error *error)
{
    uint64_t number = 0;
    bool is_numbered = column && view_to_number(view_of(column), 10, &number) && number;
    *dialect = (struct dialect){find_delimiter(text), NONE};
    CLEANUP(csv_free) struct csv row = csv_start(text, dialect->delimiter);
    bool done = true;
    while (done && dialect->first_line == NONE && csv_next(&row)) {
        size_t named = is_numbered ? NONE : find_heading(&row, column);
        if (named != NONE && (column || !count_numeric(&row))) {
            *dialect = (struct dialect){row.delimiter, row.lines_read + 1, named, row.count, true};
            dialect->first_line = MAX(dialect->first_line, row.line + 1);
        } else if (is_numbered && is_numeric(csv_cell(&row, number - 1))) {
            *dialect = (struct dialect){row.delimiter, row.line, number - 1, row.count};
        } else if (!column && count_numeric(&row)) {
            dialect->first_line = row.line;
            done = guess_column(dialect, &row, error);
        }
    }
    if (dialect->first_line != NONE)
        return done;
    return column ? error_set(error, "it has no column '%s'%s", column,
                              is_numbered ? " of counts" : "")
                  : error_set(error, "it has no counts");
}
