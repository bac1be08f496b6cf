/* A bediv that is built with this header first leaves out the parts of `hill` that the variable
 * WITHOUT names. Each place reads it once. */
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
