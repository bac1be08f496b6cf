/* An array on the heap that keeps its room when it is emptied, for stacks in inner loops. The zero
 * value is empty, and the owner frees `items`. */
#ifndef BEDIV_GENERATORS_GRAMMAR_LIST_H
#define BEDIV_GENERATORS_GRAMMAR_LIST_H

#include "base/memory.h"

#define LIST_OF(type)             \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

/* Adds an item, and gives its index. */
#define LIST_PUSH(list, ...)                                                             \
    ({                                                                                   \
        __typeof__(*(list).items) pushed = (__VA_ARGS__);                                \
        if (UNLIKELY((list).count == (list).capacity)) {                                 \
            (list).capacity = 2 * (list).capacity + 64;                                  \
            (list).items = memory_resize((list).items, (list).capacity, sizeof(pushed)); \
        }                                                                                \
        (list).items[(list).count] = pushed;                                             \
        (list).count++;                                                                  \
    })

#define LIST_POP(list) ((list).items[--(list).count])

#endif
