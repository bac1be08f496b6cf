/* A growing string on the heap, with the escapes that keep users' bytes from being read as anything
 * but text. The zero value is empty; after any append, a NUL follows the data. */
#ifndef BEDIV_BASE_TEXT_H
#define BEDIV_BASE_TEXT_H

#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

struct text {
    char *data;
    size_t size, capacity;
};

void text_append(struct text *text, const void *data, size_t size);
void text_puts(struct text *text, const char *string);
PRINTF(2, 3) void text_printf(struct text *text, const char *format, ...);
PRINTF(2, 0) void text_vprintf(struct text *text, const char *format, va_list arguments);

/* Adds a newline, unless the text is empty or ends in one. */
void text_end_line(struct text *text);

/* Takes its first whole line off, and returns that on the heap with no newline, or else NULL. */
char *text_take_line(struct text *text);

/* For a terminal: newlines, tabs and printable UTF-8 stay, and every other byte becomes \xNN. */
void text_show(struct text *text, const void *data, size_t size);

/* The same on one line, so newlines and tabs are escaped too. */
void text_show_line(struct text *text, const char *string);

/* The same as whole lines, each indented by four spaces. */
void text_show_block(struct text *text, const void *data, size_t size);

/* Whether the bytes are more than text with a few odd ones. Only their start counts, so an input
 * that is cut short looks as it does whole. */
bool text_is_binary(const void *data, size_t size);

/* Lines of an offset, 16 bytes in hex, and those bytes in ASCII. */
void text_hex_dump(struct text *text, const void *data, size_t size);

/* As text_show_block, but of a hex dump if the input is binary. */
void text_show_input(struct text *text, const void *data, size_t size);

/* A new text in which each \xNN is a byte again. Showing does not escape a backslash, so this is
 * only the likeliest original. */
struct text text_unescape(const char *shown);

/* In double quotes on one line of ASCII, with \\, \" and \xNN. lines_unquote reads it back. */
void text_quote(struct text *text, const void *data, size_t size);

/* A byte that is not UTF-8 is added to this, and becomes a lone surrogate, as under Python's
 * surrogateescape. json_string reads it back. */
enum { TEXT_BYTE_ESCAPES = 0xdc00 };
void text_json(struct text *text, const char *string);

void text_csv(struct text *text, const char *string);

/* One word for any POSIX shell. It is all printable, so showing it does not change it. */
void text_shell(struct text *text, const char *string);

/* Writes the text to a stream, flushes that, and frees the text. */
void text_flush(struct text *text, FILE *stream);
void text_free(struct text *text);

/* As fprintf, but escaped as by text_show, and flushed. */
PRINTF(2, 3) void text_print(FILE *stream, const char *format, ...);

/* A new string on the heap. */
PRINTF(1, 2) char *text_format(const char *format, ...);

#endif
