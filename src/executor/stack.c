#include "executor/stack.h"

#include "base/engine_code.h"
#include "base/file.h"
#include "base/hash.h"
#include "base/view.h"
#include "coverage/object.h"
#include "coverage/symbols.h"

#include <inttypes.h>
#include <search.h>
#include <string.h>

enum { TOP_FRAMES = 3, LONGEST_CYCLE = 16 };

static bool starts_with_any(const char *name, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (strncmp(name, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

static bool contains_any(const char *path, const char *const *parts)
{
    for (; *parts; parts++)
        if (strstr(path, *parts))
            return true;
    return false;
}

/* Their templates stand between a property and its generators, and would only lengthen a report. */
static bool is_in_cxx_headers(const char *place)
{
    static const char *const parts[] = {"/include/bediv/", "/bediv.hpp", "/bediv_gtest.hpp", NULL};
    return contains_any(place, parts);
}

bool stack_is_runtime_source(const char *path)
{
    static const char *const parts[] = {"/include/c++/",    "/lib/clang/",      "/compiler-rt/",
                                        "/libsanitizer/",   "/include/gtest/",  "/include/gmock/",
                                        "/googletest/src/", "/googlemock/src/", NULL};
    static const char *const of_libc[] = {"/bits/",    "/sys/",     "/ctype.h", "/stdio.h",
                                          "/stdlib.h", "/string.h", "/wchar.h", NULL};
    return contains_any(path, parts) || strcmp(file_name(path), "bediv.h") == 0 ||
           is_in_cxx_headers(path) || (strstr(path, "/lib/gcc/") && strstr(path, "intrin.h")) ||
           (strstr(path, SYSTEM_HEADERS) && contains_any(path, of_libc));
}

static bool is_engine(uint64_t address_in_program)
{
    struct object program;
    return object_find((uintptr_t)__start_bediv_text, &program) &&
           is_engine_code(address_in_program + program.bias);
}

static bool is_runtime(const char *object, uint64_t address, const struct symbol *symbol)
{
    static const char *const objects[] = {
        "libc.so",     "libm.so",   "libpthread", "libgcc_s", "libstdc++", "libc++",
        "libasan",     "libubsan",  "libtsan",    "liblsan",  "ld-linux",  "linux-vdso",
        "libclang_rt", "libcmocka", "libgtest",   "libgmock", NULL};
    static const char *const functions[] = {
        "__asan", "__ubsan", "__sanitizer", "__interceptor", "___interceptor", "__lsan",
        "__tsan", "__msan",  "bd_impl",     "bd_internal_",  "testing::",      NULL};
    return starts_with_any(file_name(object), objects) ||
           starts_with_any(symbol->function, functions) || stack_is_runtime_source(symbol->file) ||
           (!*object && is_engine(address));
}

static bool is_below_property(const char *function)
{
    static const char *const guards[] = {"bd_impl_guarded", "bd_impl::guard", "bd_impl_target",
                                         "bd_impl_draw_", NULL};
    return starts_with_any(function, guards);
}

static void push(struct stack *stack, struct stack_frame frame)
{
    frame.function = text_format("%s", frame.function);
    frame.place = text_format("%s", frame.place);
    APPEND(stack->frames, stack->depth, frame);
}

/* ---- Looking up ---- */

/* What is at one address: several frames, if its code was inlined. */
struct memo {
    uint64_t key;
    struct stack inlined;
};

static void *memos; /* a tree of them, for as long as the process lives */

static int compare_memos(const void *a, const void *b)
{
    return COMPARE(((const struct memo *)a)->key, ((const struct memo *)b)->key);
}

static struct memo *memo_of(const char *object, uint64_t address)
{
    struct memo wanted = {.key = hash_string(object, address)};
    struct memo **found = tfind(&wanted, &memos, compare_memos);
    if (found)
        return *found;
    struct memo *memo = memory_copy(&wanted, sizeof wanted);
    tsearch(memo, &memos, compare_memos);
    return memo;
}

static void memorise(struct memo *memo, const char *object, uint64_t address,
                     const struct symbol *symbol)
{
    bool has_source = *symbol->file && symbol->line;
    AUTO_FREE char *place =
        has_source ? text_format("%s:%u", symbol->file, symbol->line)
                   : text_format("%s+0x%" PRIx64, *object ? object : "program", address);
    push(&memo->inlined, (struct stack_frame){(char *)symbol->function, place, has_source,
                                              is_runtime(object, address, symbol), address});
}

/* Finds the memos of the frames that lie in one object, with one run of the symbolizer at most. */
static void look_up(const char *path, size_t object, const struct frame *items, size_t count,
                    const struct stack **found)
{
    uint64_t addresses[BACKTRACE_MAX + 1];
    struct memo *unknown[BACKTRACE_MAX + 1];
    size_t asked = 0;
    for (size_t i = 0; i < count; i++) {
        if (items[i].object != object)
            continue;
        struct memo *memo = memo_of(path, items[i].address);
        bool is_known = memo->inlined.depth;
        for (size_t j = 0; j < asked; j++)
            is_known |= unknown[j] == memo;
        found[i] = &memo->inlined;
        unknown[asked] = memo;
        addresses[asked] = items[i].address;
        asked += !is_known;
    }
    CLEANUP(symbols_free) struct symbols symbols = symbols_look_up(path, addresses, asked);
    for (size_t i = 0; i < symbols.count; i++) {
        size_t which = symbols.items[i].address;
        memorise(unknown[which], path, addresses[which], &symbols.items[i]);
    }
}

/* Fills in `found` for each frame and then for the extent, and returns the depth. */
static size_t look_up_all(const struct backtrace *frames, const struct stack **found)
{
    static struct stack_frame nowhere = {"", "unknown"};
    static const struct stack unknown = {&nowhere, 1};
    size_t depth = MIN(frames->depth, BACKTRACE_MAX);
    struct frame items[BACKTRACE_MAX + 1];
    memcpy(items, frames->items, sizeof frames->items);
    items[depth] = frames->has_extent ? frames->extent : (struct frame){0, BACKTRACE_MAX_OBJECTS};
    for (size_t i = 0; i <= depth; i++)
        found[i] = &unknown;
    for (size_t object = 0; object < BACKTRACE_MAX_OBJECTS; object++) {
        char path[BACKTRACE_MAX_PATH];
        snprintf(path, sizeof path, "%.*s", BACKTRACE_MAX_PATH - 1, frames->objects[object]);
        look_up(path, object, items, depth + 1, found);
    }
    return depth;
}

/* How many of the inner frames at one address are missing at another. */
static size_t count_unshared(const struct stack *one, const struct stack *other)
{
    size_t left = one->depth;
    for (size_t at = other->depth;
         left && at && strcmp(one->frames[left - 1].function, other->frames[at - 1].function) == 0;)
        left--, at--;
    return left;
}

/* A last line without its end was cut off. */
static struct stack read_named(struct view named)
{
    struct stack stack = {0};
    AUTO_FREE char *lines = memory_copy(named.data, named.size);
    for (char *rest = lines, *line = strsep(&rest, "\n"); rest; line = strsep(&rest, "\n")) {
        bool is_library = *line == '\t';
        char *place = line + is_library;
        char *function = strsep(&place, "\t");
        if (place)
            push(&stack, (struct stack_frame){function, place, true, is_library});
    }
    return stack;
}

struct stack stack_resolve(const struct backtrace *frames)
{
    if (*frames->named)
        return read_named(
            (struct view){frames->named, strnlen(frames->named, BACKTRACE_MAX_NAMED)});
    const struct stack *found[BACKTRACE_MAX + 1];
    size_t depth = look_up_all(frames, found);
    struct stack stack = {0};
    size_t skipped = frames->has_extent ? count_unshared(found[0], found[depth]) : 0;
    for (size_t i = 0; i < depth; i++, skipped = 0) {
        for (size_t j = skipped; j < found[i]->depth; j++) {
            if (is_below_property(found[i]->frames[j].function))
                return stack;
            if (!is_in_cxx_headers(found[i]->frames[j].place))
                push(&stack, found[i]->frames[j]);
            if (symbols_program_is_assumed() && strcmp(found[i]->frames[j].function, "main") == 0)
                return stack;
        }
    }
    return stack;
}

struct stack stack_of_addresses(const uintptr_t *addresses, size_t count)
{
    AUTO_FREE struct backtrace *frames = memory_zeroed(1, sizeof *frames);
    struct stack stack = {0};
    while (stack.depth < count) {
        const struct stack *found[BACKTRACE_MAX + 1];
        frames->depth = 0;
        for (size_t i = stack.depth; i < count && frames->depth < BACKTRACE_MAX; i++)
            backtrace_add(frames, addresses[i]);
        for (size_t i = 0, depth = look_up_all(frames, found); i < depth; i++)
            push(&stack, found[i]->frames[0]);
    }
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

/* ---- Showing and naming ---- */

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
        AUTO_FREE char *function = symbols_abbreviate(frame->function);
        if (repeats && i > first)
            text_printf(out, "... %zu more frames that repeat the last %zu\n", repeats, cycle);
        else
            text_printf(out, "%s  %s\n", *function ? function : "?", frame->place);
        i += repeats && i > first ? repeats : 1;
    }
}

/* A sanitizer's malloc and its like have plain names, but no source. */
const struct stack_frame *stack_top(const struct stack *stack)
{
    const struct stack_frame *without_source = NULL;
    for (size_t i = 0; i < stack->depth; i++) {
        const struct stack_frame *frame = &stack->frames[i];
        if (!frame->is_runtime && frame->has_source)
            return frame;
        if (!frame->is_runtime && !without_source)
            without_source = frame;
    }
    return without_source;
}

const struct stack_frame *stack_caller(const struct stack *stack, const struct stack_frame *frame)
{
    while (frame && ++frame < stack->frames + stack->depth)
        if (!frame->is_runtime)
            return frame;
    return NULL;
}

/* A library of headers may be the subject, or may only be what a bug of the subject's breaks. So
 * its functions count, and so does the one that called it. */
uint64_t stack_hash_top(const struct stack *stack)
{
    const struct stack_frame *frame = stack_top(stack);
    uint64_t hash = 0;
    bool is_in_headers = true;
    for (size_t i = 0; frame && (i < TOP_FRAMES || is_in_headers);
         i++, frame = stack_caller(stack, frame)) {
        is_in_headers &= strstr(frame->place, SYSTEM_HEADERS) != NULL;
        if (i < TOP_FRAMES || !is_in_headers)
            hash = hash_string(frame->function, hash);
    }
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
        if (count >= RECURS && !stack->frames[i].is_runtime &&
            (!least || strcmp(function, least) < 0))
            least = function;
    }
    return least ? hash_string(least, 0) : stack_hash_loop(stack);
}

/* The callers are left out, as a loop that is reached in two ways is still one bug. The address of
 * a function with no name varies with the samples, so the call that it came from stands for it. */
uint64_t stack_hash_loop(const struct stack *stack)
{
    const struct stack_frame *top = stack_top(stack);
    if (!top)
        return 0;
    if (!*top->function && top + 1 < stack->frames + stack->depth)
        return hash_string(file_name(top[1].place), 0);
    const char *file = file_name(top->place);
    return hash_string(top->function, hash_bytes(file, strcspn(file, ":+"), 0));
}
