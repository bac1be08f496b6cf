/* Memory for bediv's own use. None of these returns NULL: without memory there is nothing left to
 * try, so the process ends with a message and STATUS_ERROR. */
#ifndef BEDIV_MEMORY_H
#define BEDIV_MEMORY_H

#include "base/base.h"

void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *block, size_t count, size_t size);
void *memory_copy(const void *data, size_t size); /* a NUL follows the copy */

/* Makes room for element `count` of an array that has only ever grown by one, through this call. */
void *memory_grow(void *array, size_t count, size_t size);

/* A set of mappings that outlive any worker, each between two guard pages. They start as zeros and
 * cost nothing until touched, so they are sized for the limit and never move. */
struct shared {
    struct mapping *mappings;
    size_t count;
};

void *shared_alloc(struct shared *shared, size_t size);

/* The same, but a worker's writes stay its own: scratch space that needs no malloc. */
void *shared_scratch(struct shared *shared, size_t size);

void shared_free(struct shared *shared);

#endif
