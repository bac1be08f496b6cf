#include "csv.h"

#include "base/json.h"

#include <string.h>
#include <strings.h>

struct csv csv_start(struct view text, char delimiter)
{
    return (struct csv){text, delimiter};
}

void csv_free(struct csv *csv)
{
    text_free(&csv->cells);
    free(csv->starts);
    csv->starts = NULL;
}

static bool take(struct csv *csv, char byte)
{
    bool is_next = csv->rest.size && *csv->rest.data == byte;
    csv->rest = view_skip(csv->rest, is_next);
    return is_next;
}

static bool take_newline(struct csv *csv)
{
    bool has_return = take(csv, '\r');
    bool is_next = take(csv, '\n') || has_return;
    csv->lines_read += is_next;
    return is_next;
}

/* A NUL would cut the cell short, and so hide what follows it. */
static void keep_byte(struct csv *csv)
{
    text_append(&csv->cells, *csv->rest.data ? csv->rest.data : "?", 1);
    csv->rest = view_skip(csv->rest, 1);
}

static void take_quoted(struct csv *csv)
{
    while (csv->rest.size) {
        if (take(csv, '"') && !(csv->rest.size && *csv->rest.data == '"'))
            return;
        if (take_newline(csv))
            text_puts(&csv->cells, "\n");
        else
            keep_byte(csv);
    }
    csv->has_open_quote = true;
}

static bool ends_cell(const struct csv *csv)
{
    if (!csv->rest.size)
        return true;
    char next = *csv->rest.data;
    return next == csv->delimiter || next == '\r' || next == '\n' ||
           (next == '\t' && csv->delimiter == ' ');
}

/* Returns whether the cell has any text. */
static bool take_cell(struct csv *csv, size_t index)
{
    while (take(csv, ' ') || (csv->delimiter != '\t' && take(csv, '\t')))
        continue;
    size_t start = csv->cells.size;
    text_puts(&csv->cells, "");
    if (take(csv, '"'))
        take_quoted(csv);
    while (!ends_cell(csv))
        keep_byte(csv);
    struct view cell = view_trim((struct view){csv->cells.data + start, csv->cells.size - start});
    csv->starts = memory_grow(csv->starts, index, sizeof *csv->starts);
    csv->starts[index] = (size_t)(cell.data - csv->cells.data);
    csv->cells.size = csv->starts[index] + cell.size;
    text_append(&csv->cells, "", 1);
    return cell.size;
}

bool csv_next(struct csv *csv)
{
    for (csv->count = 0; !csv->count && csv->rest.size; take_newline(csv)) {
        csv->line = csv->lines_read + 1;
        csv->cells.size = 0;
        size_t index = 0;
        do
            csv->count = take_cell(csv, index++) ? index : csv->count;
        while (take(csv, csv->delimiter) || (csv->delimiter == ' ' && take(csv, '\t')));
        csv->has_delimiter = index > 1;
    }
    return csv->count;
}

const char *csv_cell(const struct csv *csv, size_t index)
{
    return index < csv->count ? csv->cells.data + csv->starts[index] : "";
}

size_t csv_find(const struct csv *csv, const char *text)
{
    for (size_t i = 0; i < csv->count; i++)
        if (strcasecmp(csv_cell(csv, i), text) == 0)
            return i;
    return SIZE_MAX;
}

bool csv_number(const struct csv *csv, size_t index, double *number)
{
    return json_number(view_of(csv_cell(csv, index)), number);
}
