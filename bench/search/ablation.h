/* Switches off parts of `hill`. A bediv that is built with `-include` of this header leaves out the
 * parts that the environment variable WITHOUT names. Each use of the macro reads it once. */
#ifndef ABLATION_H
#define ABLATION_H

#include <stdlib.h>
#include <string.h>

#define WITHOUT(part)                                 \
    __extension__({                                   \
        static int is_named = -1;                     \
        if (is_named < 0) {                           \
            const char *parts = getenv("WITHOUT");    \
            is_named = parts && strstr(parts, #part); \
        }                                             \
        is_named;                                     \
    })

#endif
