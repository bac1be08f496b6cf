#include "case/buf.h"

#include "case/case.h"

enum { FIRST_CAPACITY = 1024 };

/* The subject's other threads are not watched, as they cannot leave the case. */
static void tell_watcher(bd_case *c, void (*tell)(struct output_watcher *, const bd_buf *),
                         const bd_buf *buf)
{
    MSAN_IN_ENGINE;
    if (case_running == c)
        tell(c->watcher, buf);
}

bd_buf *bd_buf_new(bd_case *c)
{
    bd_buf *buf = case_take(c, sizeof *buf);
    *buf = (bd_buf){case_take(c, FIRST_CAPACITY), 0, FIRST_CAPACITY, FIRST_CAPACITY, c};
    if (UNLIKELY(c->watcher))
        tell_watcher(c, c->watcher->new_buffer, buf);
    return buf;
}

/* The old bytes stay where they are, as earlier slices point to them. */
void buf_make_room(bd_buf *buf, size_t size)
{
    if (size < buf->capacity - buf->size) {
        arena_unpoison(buf->data, buf->capacity);
    } else {
        buf->capacity = size > SIZE_MAX / 4 ? size : 2 * (buf->size + size);
        buf->data = memcpy(case_take(buf->owner, buf->capacity), buf->data, buf->size);
    }
    buf->limit = buf->capacity;
}

/* Most writes are a token whose size cannot be predicted. memcpy would tell five classes of size
 * apart up to 16 bytes; overlapping moves need two. */
ALWAYS_INLINE void copy(char *to, const char *from, size_t size)
{
    if (size - 4 <= 12) {
        size_t inner = size / 8 * 4;
        memcpy(to, from, 4);
        memcpy(to + inner, from + inner, 4);
        memcpy(to + size - 4 - inner, from + size - 4 - inner, 4);
        memcpy(to + size - 4, from + size - 4, 4);
    } else if (size - 1 < 3) {
        to[0] = from[0];
        to[size / 2] = from[size / 2];
        to[size - 1] = from[size - 1];
    } else if (size) {
        memcpy(to, from, size);
    }
}

void bd_write(bd_buf *buf, const void *data, size_t size)
{
    if (UNLIKELY(!data && size))
        case_misuse(buf->owner, CALLER, "bd_write: the data is NULL");
    copy(buf_extend(buf, size), data, size);
}

void bd_puts(bd_buf *buf, const char *s)
{
    if (UNLIKELY(!s))
        case_misuse(buf->owner, CALLER, "bd_puts: the string is NULL");
    size_t size = strlen(s);
    copy(buf_extend(buf, size), s, size);
}

static void put_integer(bd_buf *buf, uintptr_t caller, uint64_t value, size_t width, bool is_big)
{
    if (width < 1 || width > sizeof value)
        case_misuse(buf->owner, caller, "%s: the width (%zu) is not from 1 to 8 bytes",
                    is_big ? "bd_put_be" : "bd_put_le", width);
    char *bytes = buf_extend(buf, width);
    for (size_t i = 0; i < width; i++)
        bytes[is_big ? width - 1 - i : i] = (char)(value >> 8 * i);
}

void bd_put_le(bd_buf *buf, uint64_t value, size_t width)
{
    put_integer(buf, CALLER, value, width, false);
}

void bd_put_be(bd_buf *buf, uint64_t value, size_t width)
{
    put_integer(buf, CALLER, value, width, true);
}

/* An argument may be this buffer's own slice. So the text is formatted after that slice's NUL, and
 * then moved onto it. */
void bd_printf(bd_buf *buf, const char *format, ...)
{
    for (;;) {
        char *end = buf->data + buf->size;
        size_t room = MAX(buf->limit - buf->size, 1) - 1;
        va_list arguments;
        va_start(arguments, format);
        int size = vsnprintf(end + 1, room, format, arguments);
        va_end(arguments);
        if (size < 0)
            case_misuse(buf->owner, CALLER, "bd_printf: cannot format \"%s\"", format);
        if ((size_t)size < room) {
            memmove(end, end + 1, (size_t)size + 1);
            buf->size += (size_t)size;
            return;
        }
        buf_make_room(buf, (size_t)size + 1);
    }
}

bd_slice bd_buf_slice(bd_buf *buf)
{
    if (UNLIKELY(buf->owner->watcher))
        tell_watcher(buf->owner, buf->owner->watcher->slice, buf);
    buf->data[buf->size] = '\0';
    msan_unpoison(buf->data, buf->size + 1);
    /* AddressSanitizer then sees a read past the NUL. The next write unpoisons those bytes. */
    if (arena_poison(buf->data + buf->size + 1, buf->capacity - buf->size - 1))
        buf->limit = buf->size;
    return (bd_slice){buf->data, buf->size};
}
