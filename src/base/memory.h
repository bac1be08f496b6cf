/* Memory for bediv's own use. None of these returns NULL: without memory there is nothing left to
 * try, so the process ends with a message and STATUS_ERROR. */
#ifndef BEDIV_BASE_MEMORY_H
#define BEDIV_BASE_MEMORY_H

#include "base/base.h"

#include <stdlib.h>

void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *block, size_t count, size_t size);
void *memory_copy(const void *data, size_t size); /* a NUL follows the copy */

/* Makes room for element `count` of an array that has only ever grown by one, through this call. It
 * doubles the array when `count` is a power of two, so no capacity need be stored. */
void *memory_grow(void *array, size_t count, size_t size);

/* Adds an item to such an array, and gives its index. */
#define APPEND(array, count, ...)                                          \
    ({                                                                     \
        __typeof__(*(array)) appended = (__VA_ARGS__);                     \
        (array) = memory_grow(array, count, sizeof(__typeof__(appended))); \
        (array)[count] = appended;                                         \
        (count)++;                                                         \
    })

/* Ends the process in that way, after a request for `size` bytes has failed. */
_Noreturn void memory_exhausted(size_t size);

/* Marks a local pointer, which is then freed as it goes out of scope. */
#define AUTO_FREE CLEANUP(memory_free_at)

static inline void memory_free_at(void *pointer)
{
    free(*(void **)pointer);
}

#endif
