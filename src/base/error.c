#include "base/error.h"

bool error_set(struct error *error, const char *format, ...)
{
    struct error fresh;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
    return false;
}

struct text_position text_position_of(struct view text, size_t offset)
{
    struct text_position at = {1, 1};
    for (size_t i = 0; i < offset; i++) {
        at.line += text.data[i] == '\n';
        at.column = text.data[i] == '\n' ? 1 : at.column + ((text.data[i] & 0xc0) != 0x80);
    }
    return at;
}

bool error_set_at(struct error *error, struct view text, size_t offset, const char *cause)
{
    enum { SHOWN = 24 };
    struct text_position at = text_position_of(text, offset);
    bool is_binary = offset && memchr(text.data, '\0', offset);
    AUTO_FREE char *place = is_binary ? text_format("offset %zu", offset)
                                      : text_format("line %zu, column %zu", at.line, at.column);
    CLEANUP(text_free) struct text shown = {0};
    text_quote(&shown, text.data + offset, MIN(text.size - offset, SHOWN));
    return error_set(error, "%s: %s, where the file %s%s", place, cause,
                     offset < text.size ? "has " : "ends", offset < text.size ? shown.data : "");
}

PRINTF(2, 0) static void print(const char *label, const char *format, va_list arguments)
{
    struct error line;
    vsnprintf(line.message, sizeof line.message, format, arguments);
    fflush(stdout);
    text_print(stderr, "bediv: %s: %s%s", label, line.message,
               view_ends_with(view_of(line.message), "\n") ? "" : "\n");
}

enum status error_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print("error", format, arguments);
    va_end(arguments);
    return STATUS_ERROR;
}

enum status error_print(const struct error *error)
{
    return error_printf("%s", error->message);
}

struct text *warning_log;

void warning_print(const char *format, ...)
{
    va_list arguments;
    if (warning_log) {
        va_start(arguments, format);
        text_vprintf(warning_log, format, arguments);
        va_end(arguments);
        text_end_line(warning_log);
    }
    va_start(arguments, format);
    print("warning", format, arguments);
    va_end(arguments);
}

void note_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print("note", format, arguments);
    va_end(arguments);
}
