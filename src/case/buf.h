/* bd_buf: a growing buffer in the case's arena, into which generators write their text. */
#ifndef BEDIV_CASE_BUF_H
#define BEDIV_CASE_BUF_H

#include "base/base.h"
#include "bediv.h"

#include <string.h>

struct bd_buf {
    char *data;
    size_t size;
    size_t limit;    /* writes that stay below it need no checks */
    size_t capacity; /* more than `size`, which leaves room for the NUL */
    bd_case *owner;
};

void buf_make_room(bd_buf *buf, size_t size);

/* Adds `size` bytes for the caller to fill in. */
ALWAYS_INLINE char *buf_extend(bd_buf *buf, size_t size)
{
    if (UNLIKELY(size >= buf->limit - buf->size))
        buf_make_room(buf, size);
    buf->size += size;
    return buf->data + buf->size - size;
}

#endif
