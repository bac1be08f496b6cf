#include "counts.h"

#include "base/memory.h"

#include <string.h>

/* Takes one comma-separated field off the front of a row. */
static struct view take_field(struct view *row)
{
    struct view field = {row->data, 0};
    for (bool quoted = false; field.size < row->size && (quoted || row->data[field.size] != ',');)
        quoted ^= row->data[field.size++] == '"';
    *row = view_skip(*row, field.size + 1);
    return field;
}

static bool is_branches_heading(struct view row)
{
    return view_is(take_field(&row), "branch") && view_is(take_field(&row), "traces");
}

bool counts_parse(struct counts *counts, struct view text, struct error *error)
{
    struct lines lines;
    if (!lines_start(&lines, text, error))
        return false;
    bool is_table = false;
    for (struct view line; lines_next(&lines, &line);) {
        if (!is_table && !counts->count && (is_table = is_branches_heading(line)))
            continue;
        if (is_table) {
            take_field(&line);
            line = take_field(&line);
        }
        uint64_t count = 0;
        if (!view_to_number(line, 10, &count))
            return error_set(error,
                             "line %zu: '%.*s' is not a count; expected one whole number on "
                             "each line, or a branches.csv",
                             lines.number, VIEW_BRIEFLY(line));
        counts->items = memory_grow(counts->items, counts->count, sizeof *counts->items);
        counts->items[counts->count++] = (double)count;
    }
    return is_table || counts->count || error_set(error, "it has no counts");
}
