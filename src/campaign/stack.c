#include "campaign/stack.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"
#include "coverage/symbols.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TOP_FRAMES = 3, LONGEST_CYCLE = 16 };

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (strncmp(name, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

static bool is_runtime(const char *object, const char *function)
{
    static const char *const objects[] = {
        "libc.so",  "libm.so", "libpthread", "libgcc_s",   "libstdc++",   "libc++", "libasan",
        "libubsan", "libtsan", "ld-linux",   "linux-vdso", "libclang_rt", NULL};
    static const char *const functions[] = {"__asan",        "__ubsan",        "__sanitizer",
                                            "__interceptor", "___interceptor", "__lsan",
                                            "__tsan",        "bd_impl",        NULL};
    return starts_with_any(file_name(object), objects) || starts_with_any(function, functions);
}

static bool is_below_property(const char *function)
{
    static const char *const guards[] = {"bd_impl_guarded", "bd_impl::guard", NULL};
    return starts_with_any(function, guards);
}

static void add_frame(struct stack *stack, const char *object, uint64_t address,
                      const struct symbol *symbol)
{
    struct stack_frame frame = {.has_source = *symbol->file && symbol->line,
                                .is_runtime = is_runtime(object, symbol->function)};
    frame.function = text_format("%s", symbol->function);
    frame.place = frame.has_source
                      ? text_format("%s:%u", symbol->file, symbol->line)
                      : text_format("%s+0x%" PRIx64, *object ? object : "program", address);
    stack->frames = memory_grow(stack->frames, stack->depth, sizeof frame);
    stack->frames[stack->depth++] = frame;
}

/* One object's part of the stack, and how far it has been merged. */
struct part {
    char path[DEATH_MAX_PATH];
    struct symbols symbols;
    size_t next, addresses_done;
};

static void look_up(struct part *part, const struct death *death, size_t depth, size_t object)
{
    uint64_t addresses[DEATH_MAX_FRAMES];
    size_t count = 0;
    for (size_t i = 0; i < depth; i++)
        if (death->frames[i].object == object)
            addresses[count++] = death->frames[i].address;
    snprintf(part->path, sizeof part->path, "%.*s", DEATH_MAX_PATH - 1, death->objects[object]);
    part->symbols = symbols_look_up(part->path, addresses, count);
}

/* Adds the frames of the part's next address. Returns false at the property's caller. */
static bool merge(struct stack *stack, struct part *part, uint64_t address)
{
    const struct symbols *symbols = &part->symbols;
    for (;
         part->next < symbols->count && symbols->items[part->next].address == part->addresses_done;
         part->next++) {
        if (is_below_property(symbols->items[part->next].function))
            return false;
        add_frame(stack, part->path, address, &symbols->items[part->next]);
    }
    part->addresses_done++;
    return true;
}

struct stack stack_resolve(const struct death *death)
{
    struct part parts[DEATH_MAX_OBJECTS] = {0};
    size_t depth = MIN(death->depth, DEATH_MAX_FRAMES);
    for (size_t object = 0; object < DEATH_MAX_OBJECTS; object++)
        look_up(&parts[object], death, depth, object);
    struct stack stack = {0};
    for (size_t i = 0; i < depth; i++) {
        const struct frame *frame = &death->frames[i];
        if (frame->object >= DEATH_MAX_OBJECTS)
            add_frame(&stack, "unknown", 0, &(struct symbol){.function = "", .file = ""});
        else if (!merge(&stack, &parts[frame->object], frame->address))
            break;
    }
    for (size_t object = 0; object < DEATH_MAX_OBJECTS; object++)
        symbols_free(&parts[object].symbols);
    return stack;
}

void stack_free(struct stack *stack)
{
    for (size_t i = 0; i < stack->depth; i++) {
        free(stack->frames[i].function);
        free(stack->frames[i].place);
    }
    free(stack->frames);
    *stack = (struct stack){0};
}

/* How many frames from `at` only repeat the `*cycle` frames before it; at least three rounds. */
static size_t count_repeats(const struct stack *stack, size_t at, size_t *cycle)
{
    for (*cycle = 1; *cycle <= MIN(at, LONGEST_CYCLE); ++*cycle) {
        size_t end = at;
        while (end < stack->depth &&
               strcmp(stack->frames[end].place, stack->frames[end - *cycle].place) == 0)
            end++;
        if (end - at >= 3 * *cycle)
            return end - at;
    }
    return 0;
}

void stack_format(const struct stack *stack, struct text *out)
{
    const struct stack_frame *top = stack_top(stack);
    size_t first = top ? (size_t)(top - stack->frames) : 0;
    /* Of the runtime's frames above the subject's, only the function that it called says anything.
     */
    for (size_t i = first - (first > 0); i < stack->depth;) {
        size_t cycle = 0;
        size_t repeats = count_repeats(stack, i, &cycle);
        const struct stack_frame *frame = &stack->frames[i];
        if (repeats && i > first)
            text_printf(out, "... %zu more frames that repeat the last %zu\n", repeats, cycle);
        else
            text_printf(out, "%s  %s\n", *frame->function ? frame->function : "?", frame->place);
        i += repeats && i > first ? repeats : 1;
    }
}

/* A sanitizer's malloc and its like have plain names, but no source. */
const struct stack_frame *stack_top(const struct stack *stack)
{
    const struct stack_frame *without_source = NULL;
    for (const struct stack_frame *frame = stack->frames; frame < stack->frames + stack->depth;
         frame++) {
        if (!frame->is_runtime && frame->has_source)
            return frame;
        if (!frame->is_runtime && !without_source)
            without_source = frame;
    }
    return without_source;
}

uint64_t stack_hash_top(const struct stack *stack)
{
    const struct stack_frame *top = stack_top(stack);
    uint64_t hash = top ? hash_string(file_name(top->place), 0) : 0;
    for (size_t i = 0; top && i < TOP_FRAMES && top + i < stack->frames + stack->depth; i++)
        hash = hash_string(top[i].function, hash);
    return hash;
}

uint64_t stack_hash_recursion(const struct stack *stack)
{
    enum { RECURS = 3 };
    const char *least = NULL;
    for (size_t i = 0; i < stack->depth; i++) {
        const char *function = stack->frames[i].function;
        size_t count = 0;
        for (size_t j = 0; j < stack->depth; j++)
            count += strcmp(function, stack->frames[j].function) == 0;
        if (count >= RECURS && (!least || strcmp(function, least) < 0))
            least = function;
    }
    return least ? hash_string(least, 0) : stack_hash_top(stack);
}

char *stack_place_of(uintptr_t address)
{
    struct death *death = memory_zeroed(1, sizeof *death);
    death_add_frame(death, address);
    struct stack stack = stack_resolve(death);
    char *place = text_format("%s", stack.depth ? stack.frames[0].place : "");
    stack_free(&stack);
    free(death);
    return place;
}
