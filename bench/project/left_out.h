/* Lets a generator leave out the construct that the environment's LEFT_OUT names. */
#ifndef LEFT_OUT_H
#define LEFT_OUT_H

#include <bediv.h>

#include <stdlib.h>
#include <string.h>

#define WEIGHTED(c, ...)                            \
    bd_weighted(c, (const unsigned[]){__VA_ARGS__}, \
                sizeof((const unsigned[]){__VA_ARGS__}) / sizeof(unsigned))

/* A weight of 1, or of 0 if the construct is left out. */
static inline unsigned has(const char *construct)
{
    const char *left_out = getenv("LEFT_OUT");
    return !left_out || strcmp(left_out, construct) != 0;
}

static inline void put_text(bd_case *c, bd_buf *out, const char *pattern)
{
    bd_slice text = bd_regex(c, pattern);
    bd_write(out, text.data, text.size);
}

#endif
