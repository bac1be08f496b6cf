#include "render/table.h"

#include "render/html.h"

PRINTF(3, 0)
static struct cell *add(struct table *table, struct cell cell, const char *format,
                        va_list arguments)
{
    CLEANUP(text_free) struct text raw = {0};
    struct text shown = {0};
    text_vprintf(&raw, format, arguments);
    text_show_line(&shown, raw.data);
    cell.text = shown.data;
    APPEND(table->cells, table->count, cell);
    return &table->cells[table->count - 1];
}

void table_row(struct table *table, enum row_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(table, (struct cell){.kind = kind}, format, arguments);
    va_end(arguments);
}

struct cell *table_cell(struct table *table, const char *format, ...)
{
    const struct cell *last = &table->cells[table->count - 1];
    va_list arguments;
    va_start(arguments, format);
    struct cell *cell =
        add(table, (struct cell){NULL, last->kind, last->column + 1}, format, arguments);
    va_end(arguments);
    return cell;
}

static void clear(struct table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->cells[i].text);
    free(table->cells);
    *table = (struct table){0};
}

static bool ends_row(const struct table *table, size_t index)
{
    return index + 1 == table->count || !table->cells[index + 1].column;
}

static size_t width_of(const char *text)
{
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

void table_format_text(struct table *table, const struct terminal *terminal, struct text *out)
{
    AUTO_FREE size_t *widths = memory_zeroed(table->count, sizeof *widths);
    for (const struct cell *cell = table->cells; cell != table->cells + table->count; cell++)
        if (cell->kind != ROW_REMARK)
            widths[cell->column] = MAX(widths[cell->column], width_of(cell->text));
    for (size_t i = 0; i < table->count; i++) {
        const struct cell *cell = &table->cells[i];
        int padding =
            cell->kind == ROW_REMARK ? 0 : (int)(widths[cell->column] - width_of(cell->text));
        text_printf(out, "  %*s", cell->column ? padding : 0, "");
        terminal_put(terminal, out,
                     cell->is_strong ? STYLE_BOLD
                     : cell->kind    ? STYLE_DIM
                                     : STYLE_PLAIN,
                     "%s", cell->text);
        text_printf(out, "%*s", cell->column ? 0 : padding, "");
        while (ends_row(table, i) && out->size && out->data[out->size - 1] == ' ')
            out->size--;
        text_puts(out, ends_row(table, i) ? "\n" : "");
    }
    clear(table);
}

void table_format_html(struct table *table, struct text *out)
{
    text_puts(out, "<div class=\"wide\"><table>");
    for (size_t i = 0; i < table->count; i++) {
        const struct cell *cell = &table->cells[i];
        const char *tag = cell->kind == ROW_HEADING ? "th" : "td";
        text_printf(out, "%s<%s%s>", cell->column ? "" : "\n<tr>", tag,
                    cell->kind == ROW_REMARK ? " colspan=\"99\" class=\"remark\""
                    : cell->is_strong        ? " class=\"strong\""
                                             : "");
        html_text(out, cell->text);
        text_printf(out, "</%s>%s", tag, ends_row(table, i) ? "</tr>" : "");
    }
    text_puts(out, "</table></div>\n");
    clear(table);
}
