#include "change/tested_lines.h"

#include "base/json.h"
#include "coverage/symbols.h"

#include <inttypes.h>

struct label tested_line_show(const struct tested_line *line)
{
    return line->traces > 0      ? units_count((uint64_t)(line->traces + 0.5))
           : line->covered       ? (struct label){"saved cases"}
           : line->is_in_failure ? (struct label){"only failing"}
                                 : (struct label){"never"};
}

void tested_lines_add(struct tested_lines *lines, struct tested_line line)
{
    line.file = text_format("%s", line.file);
    line.source = text_format("%s", line.source);
    line.text = text_format("%s", line.text);
    APPEND(lines->items, lines->count, line);
}

static void free_one(struct tested_line *line)
{
    free(line->file);
    free(line->source);
    free(line->text);
}

void tested_lines_free(struct tested_lines *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        free_one(&lines->items[i]);
    free(lines->items);
    *lines = (struct tested_lines){0};
}

static int by_place(const void *a, const void *b)
{
    const struct tested_line *x = a;
    const struct tested_line *y = b;
    int order = strcmp(x->file, y->file);
    return order ? order : COMPARE(x->number, y->number);
}

static void join_two(struct tested_line *sum, const struct tested_line *other, enum join join)
{
    bool adds = join == JOIN_PROPERTIES;
    sum->traces = adds ? sum->traces + other->traces : MAX(sum->traces, other->traces);
    sum->valid_traces = adds ? sum->valid_traces + other->valid_traces
                             : MAX(sum->valid_traces, other->valid_traces);
    sum->is_in_failure |= other->is_in_failure;
    if (join == JOIN_PIECES) {
        sum->pieces += other->pieces;
        sum->covered += other->covered;
    } else if (other->covered * sum->pieces > sum->covered * other->pieces) {
        sum->pieces = other->pieces;
        sum->covered = other->covered;
    }
}

void tested_lines_settle(struct tested_lines *lines, enum join join)
{
    size_t kept = 0;
    if (lines->count)
        qsort(lines->items, lines->count, sizeof *lines->items, by_place);
    for (struct tested_line *line = lines->items; line != lines->items + lines->count; line++) {
        if (kept && by_place(&lines->items[kept - 1], line) == 0) {
            join_two(&lines->items[kept - 1], line, join);
            free_one(line);
        } else {
            lines->items[kept++] = *line;
        }
    }
    lines->count = kept;
}

void tested_lines_mark_failure(struct tested_lines *lines, const char *place)
{
    for (size_t i = 0; i < lines->count; i++)
        lines->items[i].is_in_failure |=
            symbols_is_place(place, lines->items[i].source, lines->items[i].number);
}

void tested_lines_parse(struct tested_lines *lines, struct view json)
{
    for (struct view item; json_next(&json, &item);)
        APPEND(lines->items, lines->count,
               (struct tested_line){
                   json_string(json_member(item, "file")), json_string(json_member(item, "source")),
                   json_string(json_member(item, "text")), (unsigned)json_count_in(item, "line"),
                   view_is(json_member(item, "beside_removal"), "true"),
                   json_number_in(item, "traces"), json_number_in(item, "valid_traces"),
                   json_count_in(item, "pieces"), json_count_in(item, "covered_pieces"),
                   view_is(json_member(item, "in_failure"), "true")});
}

void tested_lines_format(const struct tested_lines *lines, struct text *out)
{
    text_puts(out, "[");
    for (const struct tested_line *line = lines->items; line != lines->items + lines->count;
         line++) {
        json_put_string(out, line == lines->items ? "\n    {" : ",\n    {", "file", line->file);
        text_printf(out,
                    ", \"line\": %u, \"traces\": %.0f, \"valid_traces\": %.0f, \"pieces\": %" PRIu64
                    ", \"covered_pieces\": %" PRIu64 ", \"beside_removal\": %s",
                    line->number, line->traces, line->valid_traces, line->pieces, line->covered,
                    line->is_beside_removal ? "true" : "false");
        text_printf(out, ", \"in_failure\": %s", line->is_in_failure ? "true" : "false");
        json_put_string(out, ", ", "source", line->source);
        json_put_string(out, ", ", "text", line->text);
        text_puts(out, "}");
    }
    text_puts(out, "]");
}
