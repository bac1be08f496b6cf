/* Text that is nearly in some format, for the properties of parsers. */
#ifndef SOUP_H
#define SOUP_H

#include "base/view.h"

#include <bediv.h>

#include <string.h>

#define WORDS(...) \
    ((const char *const[]){__VA_ARGS__}), LENGTH(((const char *const[]){__VA_ARGS__}))

static inline void put_piece(bd_case *c, bd_buf *out, const char *const *words, size_t count)
{
    static const char *const common[] = {
        " ",           "\n",  "\r\n",  "\t", "\"",
        "\\",          "\\x", "\\x4f", "#",  "-",
        "0",           "1",   ".",     "=",  "18446744073709551616",
        "\xef\xbb\xbf"};
    size_t kind = bd_weighted(c, (const unsigned[]){6, 5, 1}, 3);
    if (kind == 2) {
        bd_slice bytes = bd_bytes(c, 1, 4);
        bd_write(out, bytes.data, bytes.size);
    } else {
        bd_puts(out, kind ? BD_PICK(c, common) : words[bd_int(c, 0, (int)count - 1)]);
    }
}

/* An exact copy with no NUL after it, so that AddressSanitizer sees a read past the end. */
static inline struct view exactly(bd_case *c, bd_slice text)
{
    bd_input(c, text.data, text.size);
    return (struct view){memcpy(bd_alloc(c, text.size), text.data, text.size), text.size};
}

static inline bd_slice soup(bd_case *c, const char *start, const char *const *words, size_t count)
{
    bd_buf *out = bd_buf_new(c);
    bd_puts(out, start);
    BD_REPEAT(c, 0, 60)
        put_piece(c, out, words, count);
    return bd_buf_slice(out);
}

static inline struct text *new_text(bd_case *c)
{
    struct text *text = BD_NEW(c, struct text);
    BD_DEFER(c, text_free, text);
    text_puts(text, "");
    return text;
}

#endif
