/* bd_buf: text that grows in the case's arena. */
#include "case/case.h"

enum { FIRST_CAPACITY = 1024 };

struct bd_buf {
    char *data;
    size_t size;
    size_t limit;    /* writes that stay below it need no checks */
    size_t capacity; /* more than `size`, which leaves room for the NUL */
    bd_case *owner;
};

bd_buf *bd_buf_new(bd_case *c)
{
    bd_buf *buf = case_take(c, sizeof *buf);
    *buf = (bd_buf){case_take(c, FIRST_CAPACITY), 0, FIRST_CAPACITY, FIRST_CAPACITY, c};
    return buf;
}

/* The old bytes stay where they are, as earlier slices point to them. */
static void make_room(bd_buf *buf, size_t size)
{
    if (size < buf->capacity - buf->size) {
        arena_allow(buf->data, buf->capacity);
    } else {
        buf->capacity = size > SIZE_MAX / 4 ? size : 2 * (buf->size + size);
        buf->data = memcpy(case_take(buf->owner, buf->capacity), buf->data, buf->size);
    }
    buf->limit = buf->capacity;
}

void bd_write(bd_buf *buf, const void *data, size_t size)
{
    if (UNLIKELY(!data)) {
        if (size)
            case_misuse(buf->owner, CALLER, "bd_write: the data is NULL");
        return;
    }
    if (UNLIKELY(size >= buf->limit - buf->size))
        make_room(buf, size);
    buf->size += size;
    memcpy(buf->data + buf->size - size, data, size);
}

void bd_puts(bd_buf *buf, const char *s)
{
    enum { SHORT = 8 };
    if (UNLIKELY(!s))
        case_misuse(buf->owner, CALLER, "bd_puts: the string is NULL");
    /* Most strings are a token of a few bytes, where calls of strlen and memcpy cost the most. */
    if (LIKELY(buf->limit - buf->size > SHORT)) {
        char *to = buf->data + buf->size;
        size_t size = 0;
        for (; size < SHORT && s[size]; size++)
            to[size] = s[size];
        buf->size += size;
        s += size;
    }
    if (*s)
        bd_write(buf, s, strlen(s));
}

void bd_printf(bd_buf *buf, const char *format, ...)
{
    for (;;) {
        size_t room = buf->limit - buf->size;
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(buf->data + buf->size, room, format, arguments);
        va_end(arguments);
        if (size < 0)
            case_misuse(buf->owner, CALLER, "bd_printf: cannot format \"%s\"", format);
        if ((size_t)size < room) {
            buf->size += (size_t)size;
            return;
        }
        make_room(buf, (size_t)size);
    }
}

bd_slice bd_buf_slice(bd_buf *buf)
{
    buf->data[buf->size] = '\0';
    /* AddressSanitizer then sees a read past the NUL; the next write lifts the ban. */
    if (arena_forbid(buf->data + buf->size + 1, buf->capacity - buf->size - 1))
        buf->limit = buf->size;
    return (bd_slice){buf->data, buf->size};
}
