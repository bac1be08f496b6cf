#include "base/lines.h"

bool lines_next(struct lines *lines, struct view *line)
{
    while (lines->rest.size) {
        struct view rest = lines->rest;
        size_t size = 0;
        while (size < rest.size && rest.data[size] != '\n' && rest.data[size] != '\r')
            size++;
        lines->rest =
            view_skip(rest, size + (view_starts_with(view_skip(rest, size), "\r\n") ? 2 : 1));
        lines->number++;
        *line = view_trim((struct view){rest.data, size});
        if (line->size && line->data[0] != '#')
            return true;
    }
    return false;
}

/* `line` starts just after a backslash. */
static bool take_escape(struct view *line, char *byte, struct error *error)
{
    uint64_t value = 0;
    if (view_starts_with(*line, "\\") || view_starts_with(*line, "\"")) {
        *byte = line->data[0];
        *line = view_skip(*line, 1);
    } else if (!view_starts_with(*line, "x")) {
        return error_set(error, "unknown escape \\%.*s; the escapes are \\\\, \\\" and \\xNN",
                         line->size ? 1 : 0, line->data);
    } else if (line->size >= 3 && view_to_number((struct view){line->data + 1, 2}, 16, &value)) {
        *byte = (char)value;
        *line = view_skip(*line, 3);
    } else {
        return error_set(error, "\\x needs two hexadecimal digits");
    }
    return true;
}

bool lines_unquote(struct view *line, struct text *out, struct error *error)
{
    if (!view_starts_with(*line, "\""))
        return error_set(error, "expected a string in double quotes");
    for (*line = view_skip(*line, 1); line->size;) {
        char byte = line->data[0];
        *line = view_skip(*line, 1);
        if (byte == '"')
            return true;
        if (byte == '\\' && !take_escape(line, &byte, error))
            return false;
        text_append(out, &byte, 1);
    }
    return error_set(error, "the closing quote is missing");
}
