#include "coverage/calls.h"

#include "coverage/code.h"
#include "shm/mapping.h"

#include <stdatomic.h>

static struct shared never_freed;

/* The return address of the first direct call of `callback` that returns to `from` or later, or 0.
 */
static uintptr_t next_call(const struct object *code, uintptr_t callback, uintptr_t from)
{
#if defined(__x86_64__) || defined(__i386__)
    enum { CALL = 0xe8, CALL_SIZE = 5 };
    const uint8_t *end = (const uint8_t *)code->end - CALL_SIZE + 1;
    for (const uint8_t *at = (const uint8_t *)MAX(from, code->start + CALL_SIZE) - CALL_SIZE;
         (at = code_find(at, end, CALL)); at++)
        if (code_relative_address(at + 1) == callback)
            return (uintptr_t)at + CALL_SIZE;
#elif defined(__aarch64__)
    enum { BL = 0x25, CALL_SIZE = 4 };
    for (uintptr_t at = MAX((from + 3) & ~(uintptr_t)3, code->start + CALL_SIZE); at <= code->end;
         at += CALL_SIZE) {
        uint32_t word = code_word((const uint8_t *)at - CALL_SIZE);
        intptr_t distance = (intptr_t)((int32_t)(word << 6) >> 6) * CALL_SIZE;
        if (word >> 26 == BL && at - CALL_SIZE + (uintptr_t)distance == callback)
            return at;
    }
#else
    (void)code, (void)callback, (void)from;
#endif
    return 0;
}

/* Where the calls cannot be told from the code, every granule gets a counter. */
static uintptr_t next_granule(const struct object *code, uintptr_t callback, uintptr_t from)
{
    (void)callback;
    uintptr_t at = (from + CALL_GRANULE - 1) / CALL_GRANULE * CALL_GRANULE;
    return at <= code->end ? at : 0;
}

size_t calls_number(struct call_map *map, const struct object *object, uintptr_t callback,
                    const uintptr_t **places)
{
    /* On Arm, a call from further away than this may go through a veneer. */
    const size_t reach = (size_t)1 << 27;
    bool direct = object->end - object->start < reach && next_call(object, callback, object->start);
    if (!direct && !map->is_called)
        return 0;
    uintptr_t (*next)(const struct object *, uintptr_t, uintptr_t) =
        direct ? next_call : next_granule;

    size_t granules = (object->end - object->start) / CALL_GRANULE + 1;
    uintptr_t *addresses = private_alloc(&never_freed, granules * sizeof *addresses);
    uint32_t *index = private_alloc(&never_freed, granules * sizeof *index);
    size_t count = 0;
    for (uintptr_t at = object->start; (at = next(object, callback, at)); at++) {
        index[(at - object->start) / CALL_GRANULE] = (uint32_t)count;
        addresses[count++] = at - 1;
    }
    *places = addresses;
    *map = (struct call_map){object->start, 0, index, private_alloc(&never_freed, count),
                             map->is_called};
    atomic_thread_fence(memory_order_release);
    map->size = object->end - object->start;
    return count;
}

const uintptr_t *calls_locate_increments(const struct object *code, const uint8_t *counters,
                                         size_t count)
{
    enum { INCREMENT = 0xfe, RELATIVE = 0x05, SIZE = 6 };
    uintptr_t *places = private_alloc(&never_freed, count * sizeof *places);
    const uint8_t *end = (const uint8_t *)code->end - SIZE + 1;
    for (const uint8_t *at = (const uint8_t *)code->start; (at = code_find(at, end, INCREMENT));
         at++) {
        size_t index = code_relative_address(at + 2) - (uintptr_t)counters;
        if (code_byte(at + 1) == RELATIVE && index < count)
            places[index] = (uintptr_t)at;
    }
    return places;
}
