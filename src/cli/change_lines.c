#include "cli/change_lines.h"

enum { MOST_SHOWN = 100, TEXT_SHOWN = 70, RANGES_SHOWN = 8, FILES_SHOWN = 20 };

static void add_line(const struct terminal *terminal, const struct tested_line *line, int width,
                     struct text *out)
{
    AUTO_FREE char *place = text_format("%s:%u", line->file, line->number);
    struct view text = view_trim(view_of(line->text));
    size_t size = MIN(text.size, TEXT_SHOWN);
    while (size < text.size && (text.data[size] & 0xc0) == 0x80)
        size++;
    terminal_put(terminal, out, line->covered ? STYLE_PLAIN : STYLE_RED, "%13s",
                 tested_line_show(line).text);
    terminal_put(terminal, out, STYLE_PLAIN, "%c %-*s  ",
                 line->is_in_failure                             ? '!'
                 : line->covered && line->covered < line->pieces ? '*'
                                                                 : ' ',
                 width, place);
    terminal_put(terminal, out, STYLE_DIM, "%s%.*s%s\n",
                 line->is_beside_removal ? "(beside lines that were removed)" : "", (int)size,
                 text.data, size < text.size ? "..." : "");
}

/* If there is no room for all, those that never ran come first. */
static void add_lines(const struct terminal *terminal, const struct tested_lines *lines,
                      size_t never, struct text *out)
{
    size_t rooms[] = {MOST_SHOWN, MOST_SHOWN - MIN(never, MOST_SHOWN)};
    size_t width = 0;
    bool has_partial = false;
    bool has_failure = false;
    for (size_t i = 0; i < lines->count; i++)
        width = MAX(width, (size_t)snprintf(NULL, 0, "%s:%u", lines->items[i].file,
                                            lines->items[i].number));
    terminal_put(terminal, out, STYLE_DIM, "unique traces  line\n");
    for (const struct tested_line *line = lines->items; line < lines->items + lines->count;
         line++) {
        if (!rooms[tested_line_has_run(line)])
            continue;
        rooms[tested_line_has_run(line)]--;
        has_failure |= line->is_in_failure;
        has_partial |= !line->is_in_failure && line->covered && line->covered < line->pieces;
        add_line(terminal, line, (int)width, out);
    }
    if (lines->count > MOST_SHOWN)
        text_printf(out, "  and %s more, which bediv report lists\n",
                    units_count(lines->count - MOST_SHOWN).text);
    if (has_partial)
        terminal_put(terminal, out, STYLE_DIM, "  * a part of the line never ran\n");
    if (has_failure)
        terminal_put(terminal, out, STYLE_DIM,
                     "  ! a finding is at the line; runs that fail are not counted\n");
}

/* The lines are in order, and `next` goes through those of the file. */
static void list_without_code(const struct changed_file *file, const struct tested_lines *lines,
                              struct text *list)
{
    const struct tested_line *next = lines->items;
    const struct tested_line *end = lines->items + lines->count;
    while (next != end && strcmp(next->file, file->path) != 0)
        next++;
    size_t ranges = 0;
    for (size_t i = 0, first = 0; i <= file->line_count; i++) {
        unsigned number = i < file->line_count ? file->lines[i].number : 0;
        while (next != end && strcmp(next->file, file->path) == 0 && next->number < number)
            next++;
        bool has_code =
            next != end && strcmp(next->file, file->path) == 0 && next->number == number;
        if (i > first && (has_code || number != file->lines[i - 1].number + 1)) {
            if (ranges++ < RANGES_SHOWN)
                text_printf(list, i - first > 1 ? "%s%u-%u" : "%s%u", ranges > 1 ? ", " : "",
                            file->lines[first].number, file->lines[i - 1].number);
            first = i;
        }
        first += has_code;
    }
    text_puts(list, ranges > RANGES_SHOWN ? ", ..." : "");
}

static void add_without_code(const struct terminal *terminal, const struct diff *diff,
                             const struct tested_lines *lines, struct text *out)
{
    size_t files = 0;
    for (const struct changed_file *file = diff->files; file != diff->files + diff->count; file++) {
        CLEANUP(text_free) struct text list = {0};
        if (diff_is_source(file->path))
            list_without_code(file, lines, &list);
        if (!list.size || files++ >= FILES_SHOWN)
            continue;
        if (files == 1)
            text_puts(out, "No instrumented code is on these, so their effect is not measured:\n");
        terminal_put(terminal, out, STYLE_PLAIN, "  %s: %s\n", file->path, list.data);
    }
    if (files > FILES_SHOWN)
        text_printf(out, "  and %s more files\n", units_count(files - FILES_SHOWN).text);
}

void change_lines_format(const struct terminal *terminal, const struct diff *diff,
                         const struct tested_lines *lines, struct text *out)
{
    size_t never = 0;
    for (size_t i = 0; i < lines->count; i++)
        never += !tested_line_has_run(&lines->items[i]);
    if (lines->count) {
        terminal_put(terminal, out, STYLE_BOLD, "\nChanged lines: %s of %s with code ran\n",
                     units_count(lines->count - never).text, units_count(lines->count).text);
        add_lines(terminal, lines, never, out);
    } else {
        terminal_put(terminal, out, STYLE_BOLD, "\nChanged lines: %s, so nothing was aimed at\n",
                     diff->count ? "none has instrumented code" : "there are none");
    }
    add_without_code(terminal, diff, lines, out);
}
