/* A subject that allocates, and mishandles failures of that in several ways. With -DTARGET it is a
 * libFuzzer harness too. */
#include <bediv.h>

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct item {
    struct item *next;
    char *name;
};

static void free_items(struct item *item)
{
    for (struct item *next; item; item = next) {
        next = item->next;
        free(item->name);
        free(item);
    }
}

__attribute__((noinline)) static void *allocate(size_t size)
{
    void *volatile block = calloc(1, size);
    return block;
}

__attribute__((noinline)) static void name_carelessly(struct item *item)
{
    item->name = allocate(8);
    *(volatile char *)item->name = '!';
}

/* Each byte is an item, and the careless allocation comes only after many others. */
__attribute__((noinline)) static int read_items(const char *data, size_t size, bool is_careless)
{
    struct item *items = NULL;
    size_t done = 0;
    for (struct item *item; done < size && (item = allocate(sizeof *item)); done++) {
        item->next = items;
        items = item;
        if (is_careless && data[done] == '!')
            name_carelessly(item);
    }
    free_items(items);
    return done < size ? -ENOMEM : 0;
}

BD_PROPERTY(careless, c)
{
    bd_slice input = bd_bytes(c, 0, 4000);
    bd_input(c, input.data, input.size);
    bd_fail_allocations(c);
    read_items(input.data, input.size, true);
}

BD_PROPERTY(careless_after_thousands, c)
{
    static const char filler[3000];
    bd_fail_allocations(c);
    char last = (char)bd_int(c, 0, 127);
    if (read_items(filler, sizeof filler, false) == 0)
        read_items(&last, 1, true);
}

BD_PROPERTY(careful, c)
{
    bd_fail_allocations(c);
    bd_slice input = bd_bytes(c, 0, 40);
    bd_buf *out = bd_buf_new(c);
    bd_printf(out, "%5000d", read_items(input.data, input.size, false));
    BD_CHECK(c, memcmp(input.data, "from a seed", input.size < 11 ? 0 : 11) != 0 ||
                    input.size < 11 || !getenv("SEEDED"));
}

/* It stops trying only if two allocations in a row fail. */
BD_PROPERTY(retries_once, c)
{
    bd_fail_allocations(c);
    char *block = allocate(8);
    block = block ? block : allocate(8);
    BD_CHECK(c, block);
    free(block);
}

BD_PROPERTY(each_function, c)
{
    int which = bd_int(c, 0, 7);
    char *volatile old = strdup("kept");
    void *volatile made = NULL;
    void *aligned = NULL;
    bd_fail_allocations(c);
    errno = 0;
    switch (which) {
    case 0:
        made = malloc(8);
        break;
    case 1:
        made = calloc(2, 8);
        break;
    case 2:
        made = realloc(old, 64);
        break;
    case 3:
        made = reallocarray(old, 8, 8);
        break;
    case 4:
        made = aligned_alloc(64, 64);
        break;
    case 5:
        errno = posix_memalign(&aligned, 64, 64);
        made = aligned;
        break;
    case 6:
        made = strdup(old);
        break;
    default:
        made = strndup(old, 2);
    }
    bool has_moved = made && (which == 2 || which == 3);
    // NOLINTBEGIN(clang-analyzer-unix.Malloc): it does not follow `which`
    BD_EXPECT(c, made || (errno == ENOMEM && strcmp(old, "kept") == 0));
    bd_event(c, made ? "succeeded" : "failed", which);
    free(has_moved ? NULL : old);
    // NOLINTEND(clang-analyzer-unix.Malloc)
    free(made);
}

BD_PROPERTY(never_allocates, c)
{
    bd_fail_allocations(c);
    bd_int(c, 0, 9);
}

/* The environment stands for edits of the subject: more allocations before the careless one, its
 * fix, and the loss of the call. */
BD_PROPERTY(edited, c)
{
    static const char filler[3000];
    const char *before = getenv("BEFORE");
    if (!getenv("NO_CALL"))
        bd_fail_allocations(c);
    if (read_items(filler, before ? strtoul(before, NULL, 10) : 5, false) == 0)
        read_items("!", 1, !getenv("FIXED"));
}

static void *allocate_for_ever(void *nothing)
{
    for (;;)
        free(allocate(8));
    return nothing;
}

BD_PROPERTY(has_a_thread_that_allocates, c)
{
    static pthread_t thread;
    if (!thread)
        BD_CHECK(c, pthread_create(&thread, NULL, allocate_for_ever, NULL) == 0);
    bd_fail_allocations(c);
    bd_int(c, 0, 9);
    free(allocate(8));
}

static void *ask_for_failures(void *c)
{
    bd_fail_allocations(c);
    return NULL;
}

BD_PROPERTY(asks_from_a_thread, c)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, ask_for_failures, c) == 0)
        pthread_join(thread, NULL);
}

BD_PROPERTY(asks_with_null, c)
{
    bd_maybe(c);
    ask_for_failures(NULL);
}

#ifdef TARGET
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (getenv("RETRIES") && !(data = allocate(8)) && !(data = allocate(8)))
        abort();
    if (getenv("RETRIES"))
        free((void *)data);
    else if (!getenv("NO_ALLOCATIONS") && !(getenv("MORE") && read_items("abc", 3, false)))
        read_items((const char *)data, size, true);
    return 0;
}
#endif
