#include "case/arena.h"

#include "base/memory.h"

enum { FIRST_BLOCK = 64 << 10, LARGEST_KEPT_BLOCK = 64 << 20 };

__attribute__((weak)) void __asan_poison_memory_region(const volatile void *data, size_t size);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *data, size_t size);

static bool is_sanitized(void)
{
    return __asan_poison_memory_region != NULL;
}

static void *add_block(struct arena *arena, size_t size, size_t alignment)
{
    void *block = NULL;
    if (posix_memalign(&block, MAX(alignment, ARENA_ALIGNMENT), size) != 0)
        return NULL;
    if (arena->block)
        APPEND(arena->older, arena->older_count, arena->block);
    return arena->block = block;
}

void *arena_take_slow(struct arena *arena, size_t size, size_t alignment)
{
    if (size > SIZE_MAX / 4)
        return NULL;
    if (is_sanitized()) {
        /* AddressSanitizer allocates one byte when asked for none, so that byte is poisoned. */
        char *piece = add_block(arena, size, alignment);
        if (piece && !size)
            arena_poison(piece, 1);
        return piece;
    }
    size_t padded = ((size + alignment - ARENA_ALIGNMENT) | (ARENA_ALIGNMENT - 1)) + 1;
    if (padded > arena->left) {
        size_t doubled = MIN(2 * arena->block_size, LARGEST_KEPT_BLOCK);
        size_t block_size = MAX(MAX(doubled, FIRST_BLOCK), padded);
        char *block = add_block(arena, block_size, ARENA_ALIGNMENT);
        if (!block)
            return NULL;
        arena->next = block;
        arena->left = arena->block_size = block_size;
    }
    char *piece = arena->next + (0 - (uintptr_t)arena->next) % alignment;
    arena->next += padded;
    arena->left -= padded;
    return piece;
}

static void free_older(struct arena *arena)
{
    if (!arena->older)
        return;
    for (size_t i = 0; i < arena->older_count; i++)
        free(arena->older[i]);
    free(arena->older);
    arena->older = NULL;
    arena->older_count = 0;
}

void arena_reset_slow(struct arena *arena)
{
    if (!arena->block_size || arena->block_size > LARGEST_KEPT_BLOCK) {
        arena_free(arena);
        return;
    }
    free_older(arena);
    arena->next = arena->block;
    arena->left = arena->block_size;
}

void arena_free(struct arena *arena)
{
    free_older(arena);
    free(arena->block);
    *arena = (struct arena){0};
}

bool arena_poison(const void *data, size_t size)
{
    if (is_sanitized())
        __asan_poison_memory_region(data, size);
    return is_sanitized();
}

void arena_unpoison(const void *data, size_t size)
{
    if (is_sanitized())
        __asan_unpoison_memory_region(data, size);
}
