#include "executor/backtrace.h"

#include "coverage/object.h"

#include <execinfo.h>
#include <string.h>

enum { OUR_FRAMES = 8, DEEPEST_SAMPLE = 2048 };

void backtrace_prepare(void)
{
    void *frame = NULL;
    backtrace(&frame, 1);
}

static struct frame locate(struct backtrace *frames, uintptr_t address)
{
    struct object object;
    if (!object_find(address, &object) || strlen(object.path) >= BACKTRACE_MAX_PATH)
        return (struct frame){address, BACKTRACE_MAX_OBJECTS};
    /* Entry 0 stays empty, which is the program's own path. */
    struct frame frame = {address - object.bias, *object.path ? 1 : 0};
    while (frame.object && frame.object < BACKTRACE_MAX_OBJECTS && *frames->objects[frame.object] &&
           strcmp(frames->objects[frame.object], object.path) != 0)
        frame.object++;
    if (frame.object < BACKTRACE_MAX_OBJECTS)
        memcpy(frames->objects[frame.object], object.path, strlen(object.path) + 1);
    return frame;
}

void backtrace_add(struct backtrace *frames, uintptr_t address)
{
    if (frames->depth < BACKTRACE_MAX)
        frames->items[frames->depth++] = locate(frames, address);
}

void backtrace_name(struct backtrace *frames, const char *lines)
{
    size_t size = strnlen(lines, BACKTRACE_MAX_NAMED - 1);
    memcpy(frames->named, lines, size);
    frames->named[size] = '\0';
}

/* Fills `stack` with an address inside each call, and returns their number. In a signal handler
 * `from` is the kernel's trampoline, and the frame after it has an exact address. */
static size_t unwind(void **stack, size_t room, const void *from, bool in_handler)
{
    size_t depth = (size_t)backtrace(stack, (int)room);
    size_t first = 0;
    while (first < depth && stack[first] != from)
        first++;
    first = first < depth ? first + in_handler : 0;
    for (size_t i = first; i < depth; i++)
        stack[i - first] = (char *)stack[i] - !(in_handler && i == first);
    return depth - first;
}

void backtrace_take(struct backtrace *frames, const void *from, bool in_handler)
{
    void *stack[BACKTRACE_MAX + OUR_FRAMES];
    size_t depth = unwind(stack, LENGTH(stack), from, in_handler);
    frames->depth = 0;
    for (size_t i = 0; i < depth; i++)
        backtrace_add(frames, (uintptr_t)stack[i]);
}

/* The first sample, less the frames that have returned since. */
struct lasting {
    void *stack[DEEPEST_SAMPLE];
    size_t top, depth;
    uintptr_t lowest, highest; /* where the frame at `top` has been seen */
};

/* Stacks are matched from the outside in, so one whose outer end is missing says nothing. */
static void narrow(struct lasting *lasting, void *const *stack, size_t depth)
{
    size_t at = lasting->depth - 1;
    if (depth < 2 || stack[depth - 1] != lasting->stack[at])
        return;
    while (at > lasting->top && depth > 1 && stack[depth - 1] == lasting->stack[at])
        at--, depth--;
    if (at > lasting->top)
        lasting->lowest = lasting->highest = (uintptr_t)lasting->stack[at];
    lasting->top = at;
    lasting->lowest = MIN(lasting->lowest, (uintptr_t)stack[depth - 1]);
    lasting->highest = MAX(lasting->highest, (uintptr_t)stack[depth - 1]);
}

void backtrace_sample(struct backtrace *frames, const void *from, bool is_first)
{
    static struct lasting lasting;
    static void *stack[DEEPEST_SAMPLE];
    size_t depth = unwind(stack, LENGTH(stack), from, true);
    if (is_first) {
        memcpy(lasting.stack, stack, depth * sizeof *stack);
        lasting.top = 0;
        lasting.depth = depth;
        lasting.lowest = lasting.highest = (uintptr_t)stack[0];
    } else if (lasting.depth && MAX(depth, lasting.depth) + OUR_FRAMES < DEEPEST_SAMPLE) {
        narrow(&lasting, stack, depth);
    }
    frames->depth = 0;
    for (size_t i = lasting.top; i < lasting.depth; i++)
        backtrace_add(frames, i == lasting.top ? lasting.lowest : (uintptr_t)lasting.stack[i]);
    frames->extent = locate(frames, lasting.highest);
    frames->has_extent = true;
}
