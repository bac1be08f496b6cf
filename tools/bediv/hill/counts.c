#include "hill/counts.h"

#include "base/hash.h"
#include "csv.h"
#include "hill/dialect.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#define DIGITS "0123456789"
#define MAX_COUNT 1e100 /* so that no sum overflows */

struct reader {
    struct counts *counts;
    struct dialect dialect;
    struct csv row;
    double total;
    size_t thousands; /* rows that read as one number too, such as 1,234 */
    struct name {
        uint64_t hash;
        size_t line;
    } * names;
};

/* ---- Numbers ---- */

/* Counts the groups of three digits that follow a first group, each after `mark`. `rest` gets the
 * text after them. */
static size_t count_groups(const char *cell, const char *mark, const char **rest)
{
    size_t first = strspn(cell, DIGITS);
    size_t groups = 0;
    for (*rest = cell + first;
         first && first <= 3 && *cell != '0' && strncmp(*rest, mark, strlen(mark)) == 0 &&
         strspn(*rest + strlen(mark), DIGITS) == 3;
         groups++)
        *rest += strlen(mark) + 3;
    return groups;
}

/* Rewrites a number for strtod, without thousands separators and with a decimal point. Fails on a
 * number such as 1.234, whose one mark could be either, unless `is_english`: a table with commas
 * between its cells has no decimal commas. */
static bool make_plain(const char *cell, bool is_english, struct text *plain)
{
    static const char *const marks[] = {",", ".", " ", "'", "\xc2\xa0", "\xe2\x80\xaf"};
    const char *rest = cell;
    size_t groups = 0;
    const char *mark = NULL;
    for (size_t i = 0; i < LENGTH(marks) && !groups; i++)
        groups = count_groups(cell, mark = marks[i], &rest);
    bool is_ambiguous = groups == 1 && !*rest && strchr(",.", *mark);
    if (is_ambiguous && !is_english)
        return false;
    bool ends_well = !*rest || (strchr(",.", *rest) && *rest != *mark);
    if (!groups || !ends_well || (is_ambiguous && *mark == '.'))
        rest = cell;
    text_puts(plain, "");
    for (; *cell; cell++)
        if (cell >= rest || strchr(DIGITS, *cell))
            text_append(plain, *cell == ',' ? "." : cell, 1);
    return true;
}

static bool add_count(struct reader *reader, size_t column, struct error *error)
{
    const char *cell = csv_cell(&reader->row, column);
    struct counts *counts = reader->counts;
    CLEANUP(text_free) struct text plain = {0};
    double count = 0;
    bool is_clear =
        make_plain(cell, reader->dialect.delimiter == ',' && reader->dialect.width > 1, &plain);
    bool is_number =
        is_clear && !strpbrk(plain.data, "xX") && view_to_double(view_of(plain.data), &count);
    if (!*cell)
        return error_set(error, "the count in column %zu is missing", column + 1);
    if (!is_clear)
        return error_set(
            error, "'%s' could be thousands or a fraction; save the counts without separators",
            cell);
    if (!is_number || !(fabs(count) <= MAX_COUNT))
        return error_set(error, "'%.60s' is not a count", cell);
    if (count < 0)
        return error_set(error, "the count %s is negative", cell);
    APPEND(counts->items, counts->count, count);
    reader->total += count;
    return true;
}

/* ---- Rows ---- */

/* A row that starts with # is a comment, unless it has a count or that is a spreadsheet's error
 * value, such as #N/A. */
static bool is_comment(const struct reader *reader)
{
    const struct csv *row = &reader->row;
    const char *first = csv_cell(row, 0);
    bool is_error_value =
        first[0] && strchr("NDVR", first[1]) && strpbrk(first, "/!?") && !strchr(first, ' ');
    return *first == '#' && !is_error_value &&
           !csv_number(row, reader->dialect.column, &(double){0});
}

/* Whether the last row is named like a total, or not at all, and its count is the sum of those
 * above. */
static bool repeats_the_sum(const struct reader *reader, const char *name)
{
    double count = reader->counts->items[reader->counts->count - 1];
    bool is_named_total = !*name || strcasestr(name, "total") || strncasecmp(name, "sum", 3) == 0;
    return is_named_total && reader->counts->count > 2 && count > 0 &&
           fabs(reader->total - 2 * count) <= 1e-9 * count;
}

static bool add_row(struct reader *reader, struct error *error)
{
    const struct dialect *dialect = &reader->dialect;
    const struct csv *row = &reader->row;
    if (row->has_open_quote)
        return error_set(error, "a quote is never closed");
    for (size_t i = 0; dialect->is_one_row && i < row->count; i++)
        if (!add_count(reader, i, error))
            return false;
    if (dialect->is_one_row)
        return true;
    if (row->count > dialect->width &&
        (dialect->has_heading || dialect->column + 1 == dialect->width))
        return error_set(
            error, "it has %zu cells, and the table %zu; a cell that holds a '%c' needs quotes",
            row->count, dialect->width, dialect->delimiter);
    if (!add_count(reader, dialect->column, error))
        return false;
    const char *name = csv_cell(row, dialect->column == 0);
    size_t index = reader->counts->count - 1;
    reader->names = memory_grow(reader->names, index, sizeof *reader->names);
    reader->names[index] =
        (struct name){*name && dialect->width == 2 ? hash_string(name, 0) : 0, row->line};
    reader->thousands += *name && strspn(name, DIGITS) == strlen(name) && strlen(name) <= 3 &&
                         strspn(csv_cell(row, dialect->column), DIGITS) == 3;
    return dialect->width == 1 || !repeats_the_sum(reader, name) ||
           error_set(error,
                     "this looks like the total of the rows above, which is no species; remove it");
}

static int by_hash(const void *a, const void *b)
{
    const struct name *x = a;
    const struct name *y = b;
    return x->hash != y->hash ? COMPARE(x->hash, y->hash) : COMPARE(x->line, y->line);
}

/* Refuses a table of two columns in which a name comes twice, or in which every row could also be
 * one number. */
static bool check_names(struct reader *reader, struct error *error)
{
    const struct dialect *dialect = &reader->dialect;
    struct name *names = reader->names;
    size_t count = reader->counts->count;
    if (!names || dialect->width != 2)
        return true;
    if (reader->thousands == count && strchr(", ", dialect->delimiter) && !dialect->has_heading)
        return error_set(
            error,
            "line %zu: the separator could be between a name and a count, or inside one number; "
            "add the heading name,count, or remove the separators",
            dialect->first_line);
    qsort(names, count, sizeof *names, by_hash);
    for (size_t i = 1; i < count; i++)
        if (names[i].hash && names[i].hash == names[i - 1].hash)
            return error_set(
                error,
                "line %zu has the name of line %zu, so they could be one species or two; "
                "add them up, or name them apart",
                names[i].line, names[i - 1].line);
    return true;
}

bool counts_parse(struct counts *counts, struct view text, const char *column, struct error *error)
{
    struct reader reader = {counts};
    bool done = dialect_find(&reader.dialect, text, column, error);
    reader.row = csv_start(text, reader.dialect.delimiter);
    while (done && csv_next(&reader.row)) {
        if (is_comment(&reader))
            continue;
        if (reader.row.line >= reader.dialect.first_line)
            done = add_row(&reader, error) ||
                   error_set(error, "line %zu: %s", reader.row.line, error->message);
        else if (!reader.dialect.has_heading)
            counts->skipped_line = reader.row.line;
    }
    done = done && check_names(&reader, error);
    csv_free(&reader.row);
    free(reader.names);
    return done;
}
