#include "base/text.h"

#include "base/utf8.h"

#include <ctype.h>
#include <string.h>

static char *extend(struct text *text, size_t size)
{
    if (text->size + size >= text->capacity || !text->data) {
        text->capacity = 2 * (text->size + size) + 64;
        text->data = memory_resize(text->data, text->capacity, 1);
    }
    text->size += size;
    text->data[text->size] = '\0';
    return text->data + text->size - size;
}

void text_append(struct text *text, const void *data, size_t size)
{
    char *room = extend(text, size);
    if (size)
        memcpy(room, data, size);
}

void text_puts(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_vprintf(struct text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(NULL, 0, format, arguments);
    size = MAX(size, 0);
    vsnprintf(extend(text, (size_t)size), (size_t)size + 1, format, again);
    va_end(again);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

char *text_format(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text.data;
}

char *text_take_line(struct text *text)
{
    const char *end = text->size ? memchr(text->data, '\n', text->size) : NULL;
    if (!end)
        return NULL;
    size_t size = (size_t)(end - text->data);
    char *line = memory_copy(text->data, size);
    memmove(text->data, end + 1, text->size - size);
    text->size -= size + 1;
    return line;
}

void text_end_line(struct text *text)
{
    if (text->size && text->data[text->size - 1] != '\n')
        text_puts(text, "\n");
}

static const char hex_digits[] = "0123456789abcdef";

static void put_hex(struct text *text, char byte)
{
    const char escape[] = {'\\', 'x', hex_digits[(uint8_t)byte >> 4], hex_digits[byte & 15]};
    text_append(text, escape, sizeof escape);
}

/* Not printable: controls, the marks that make a terminal reorder or break a line, and the two
 * values that XML cannot hold. */
static bool is_printable(uint32_t c)
{
    return (c >= ' ' && c < 0x7f) ||
           (c >= 0xa0 && (c | 1) != 0xffff && !(c >= 0x2028 && c <= 0x202e) &&
            !(c >= 0x2066 && c <= 0x2069));
}

void text_show(struct text *text, const void *data, size_t size)
{
    const char *bytes = data;
    text_puts(text, "");
    for (size_t i = 0; i < size;) {
        uint32_t character = 0;
        size_t length = utf8_decode(bytes + i, size - i, &character);
        if (length && (is_printable(character) || character == '\n' || character == '\t')) {
            text_append(text, bytes + i, length);
            i += length;
        } else {
            put_hex(text, bytes[i++]);
        }
    }
}

void text_show_line(struct text *text, const char *string)
{
    for (;;) {
        size_t size = strcspn(string, "\n\t");
        text_show(text, string, size);
        if (!string[size])
            return;
        put_hex(text, string[size]);
        string += size + 1;
    }
}

void text_show_block(struct text *text, const void *data, size_t size)
{
    const char *bytes = data;
    for (size_t i = 0; i < size;) {
        const char *newline = memchr(bytes + i, '\n', size - i);
        size_t length = newline ? (size_t)(newline - bytes) - i : size - i;
        text_puts(text, length ? "    " : "");
        text_show(text, bytes + i, length);
        text_puts(text, "\n");
        i += length + 1;
    }
}

enum { BYTES_JUDGED = 1024, ODD_ONE_IN = 10, BYTES_PER_LINE = 16, LEAST_OFFSET_DIGITS = 4 };

/* A text may have blanks of any kind, and a terminal's escape sequences. */
static bool is_odd(uint32_t c)
{
    return (c < ' ' && !(c >= '\t' && c <= '\r') && c != '\033') || c == 0x7f;
}

bool text_is_binary(const void *data, size_t size)
{
    size_t judged = MIN(size, BYTES_JUDGED);
    size_t odd = 0;
    for (size_t i = 0; i < judged;) {
        uint32_t character = 0;
        size_t length = utf8_decode((const char *)data + i, size - i, &character);
        odd += !length || is_odd(character);
        i += MAX(length, 1);
    }
    return odd * ODD_ONE_IN > judged;
}

static void put_dump_line(struct text *text, const uint8_t *bytes, size_t size)
{
    char hex[3 * BYTES_PER_LINE + 1];
    char ascii[BYTES_PER_LINE];
    memset(hex, ' ', sizeof hex);
    for (size_t i = 0; i < size; i++) {
        char *cell = hex + 3 * i + (i >= BYTES_PER_LINE / 2);
        cell[0] = hex_digits[bytes[i] >> 4];
        cell[1] = hex_digits[bytes[i] & 15];
        ascii[i] = (char)(bytes[i] >= ' ' && bytes[i] <= '~' ? bytes[i] : '.');
    }
    text_append(text, hex, sizeof hex);
    text_puts(text, " |");
    text_append(text, ascii, size);
    text_puts(text, "|\n");
}

/* With four digits for the offset, an indented line fits 80 columns. */
void text_hex_dump(struct text *text, const void *data, size_t size)
{
    int width = snprintf(NULL, 0, "%0*zx", LEAST_OFFSET_DIGITS, size - 1);
    for (size_t at = 0; at < size; at += BYTES_PER_LINE) {
        text_printf(text, "%0*zx  ", width, at);
        put_dump_line(text, (const uint8_t *)data + at, MIN(size - at, BYTES_PER_LINE));
    }
}

void text_show_input(struct text *text, const void *data, size_t size)
{
    CLEANUP(text_free) struct text dump = {0};
    if (text_is_binary(data, size))
        text_hex_dump(&dump, data, size);
    text_show_block(text, dump.size ? dump.data : data, dump.size ? dump.size : size);
}

struct text text_unescape(const char *shown)
{
    struct text text = {0};
    text_puts(&text, "");
    for (; *shown; shown++) {
        uint8_t byte = (uint8_t)*shown;
        if (byte == '\\' && shown[1] == 'x' && isxdigit((uint8_t)shown[2]) &&
            isxdigit((uint8_t)shown[3])) {
            byte = (uint8_t)strtoul((char[]){shown[2], shown[3], '\0'}, NULL, 16);
            shown += 3;
        }
        text_append(&text, &byte, 1);
    }
    return text;
}

void text_quote(struct text *text, const void *data, size_t size)
{
    const char *bytes = data;
    text_puts(text, "\"");
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '"' || bytes[i] == '\\')
            text_puts(text, "\\");
        if (bytes[i] >= ' ' && bytes[i] <= '~')
            text_append(text, bytes + i, 1);
        else
            put_hex(text, bytes[i]);
    }
    text_puts(text, "\"");
}

void text_json(struct text *text, const char *string)
{
    text_puts(text, "\"");
    for (size_t i = 0, size = strlen(string); i < size;) {
        uint32_t character = 0;
        size_t length = utf8_decode(string + i, size - i, &character);
        if (character == '"' || character == '\\')
            text_puts(text, "\\");
        if (length && is_printable(character))
            text_append(text, string + i, length);
        else
            text_printf(text, "\\u%04x",
                        length ? character : (uint32_t)(TEXT_BYTE_ESCAPES + (uint8_t)string[i]));
        i += MAX(length, 1);
    }
    text_puts(text, "\"");
}

/* Wraps a string in a quote character, and spells that character as `inside` within it. */
static void put_wrapped(struct text *text, const char *string, char quote, const char *inside)
{
    text_append(text, &quote, 1);
    for (; *string; string++)
        if (*string == quote)
            text_puts(text, inside);
        else
            text_append(text, string, 1);
    text_append(text, &quote, 1);
}

void text_csv(struct text *text, const char *string)
{
    /* A spreadsheet runs a cell that starts with one of these as a formula. */
    CLEANUP(text_free) struct text cell = {0};
    text_puts(&cell, *string && strchr("=+-@\t", *string) ? "'" : "");
    text_show(&cell, string, strlen(string));
    if (strpbrk(cell.data, ",\"\n"))
        put_wrapped(text, cell.data, '"', "\"\"");
    else
        text_puts(text, cell.data);
}

static bool prints_on_one_line(const char *string)
{
    CLEANUP(text_free) struct text shown = {0};
    text_show_line(&shown, string);
    return shown.size == strlen(string);
}

/* sh has no $'...', so printf makes the bytes. Substitution drops the newlines at the end, so each
 * of those is taken from IFS, which the shell sets to a blank, a tab and a newline. */
static void put_as_printf(struct text *text, const char *string)
{
    size_t size = strlen(string);
    while (size && string[size - 1] == '\n')
        size--;
    text_puts(text, "\"$(printf '");
    for (size_t i = 0; i < size; i++) {
        char byte = string[i];
        bool is_plain =
            byte >= ' ' && byte <= '~' && !strchr("\\%'\"!", byte) && (i || byte != '-');
        text_printf(text, is_plain ? "%c" : "\\%03o", (uint8_t)byte);
    }
    text_puts(text, "')");
    for (; string[size]; size++)
        text_puts(text, "${IFS#??}");
    text_puts(text, "\"");
}

void text_shell(struct text *text, const char *string)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_+-./:,@%";
    if (*string && string[strspn(string, plain)] == '\0')
        text_puts(text, string);
    else if (prints_on_one_line(string))
        put_wrapped(text, string, '\'', "'\\''");
    else
        put_as_printf(text, string);
}

void text_flush(struct text *text, FILE *stream)
{
    if (text->size)
        fwrite(text->data, 1, text->size, stream);
    fflush(stream);
    text_free(text);
}

void text_print(FILE *stream, const char *format, ...)
{
    CLEANUP(text_free) struct text raw = {0};
    struct text shown = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&raw, format, arguments);
    va_end(arguments);
    text_show(&shown, raw.data, raw.size);
    text_flush(&shown, stream);
}

void text_free(struct text *text)
{
    free(text->data);
    *text = (struct text){0};
}
