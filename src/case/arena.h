/* A bump allocator for the memory of one case, which is all released when the case ends. It comes
 * from malloc and not from shared memory, so that LeakSanitizer follows the pointers in it. */
#ifndef BEDIV_CASE_ARENA_H
#define BEDIV_CASE_ARENA_H

#include "base/base.h"

enum { ARENA_ALIGNMENT = 16 };

/* The zero value is empty. Once its block has grown to fit a case, it calls malloc no more. Under
 * AddressSanitizer each piece is a block of its own instead, so that an overrun is seen. */
struct arena {
    char *next;
    size_t left;
    void *block; /* the newest */
    size_t block_size;
    void **older;
    size_t older_count;
};

void *arena_take_slow(struct arena *arena, size_t size, size_t alignment);

/* Not zeroed. NULL if the system has no more. */
static inline void *arena_take(struct arena *arena, size_t size)
{
    if (UNLIKELY(size >= arena->left))
        return arena_take_slow(arena, size, ARENA_ALIGNMENT);
    size_t padded = (size | (ARENA_ALIGNMENT - 1)) + 1;
    arena->left -= padded;
    arena->next += padded;
    return arena->next - padded;
}

void arena_reset_slow(struct arena *arena);

static inline void arena_reset(struct arena *arena)
{
    if (arena->block)
        arena_reset_slow(arena);
}

void arena_free(struct arena *arena);

/* These tell AddressSanitizer which bytes of a piece may be touched. The first returns whether the
 * program has that sanitizer. */
bool arena_poison(const void *data, size_t size);
void arena_unpoison(const void *data, size_t size);

#endif
