#include "coverage/children.h"

#include "base/memory.h"
#include "base/msan.h"
#include "coverage/module.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* The pages hold the redzones of the subject's globals, and data that its threads may be using. */
#define UNCHECKED __attribute__((no_sanitize("address", "thread")))

typedef uint64_t any_word __attribute__((aligned(1), may_alias));

enum {
    SLOT_LIMIT = 1024,    /* children that are measured at once */
    SLOT_SPARE = 4 << 20, /* bytes, for objects that are loaded after the first fork */
};

/* The kernel gives up a robust mutex as its owner exits, is killed or calls exec. Unlike a process
 * ID, that needs no system call to ask about, and no one to reap the process. */
struct slot {
    pthread_mutex_t owner;
    _Atomic bool is_active; /* it may get hits, or have some that are not yet collected */
    _Atomic bool is_pinned; /* its owner has ended, but not that thread's process */
};

struct pool {
    _Atomic size_t used; /* no later slot has ever been taken */
    struct slot slots[SLOT_LIMIT];
};

/* The whole pages that hold a module's counters. Two modules of one object may have the same. */
struct pages {
    uint8_t *start;
    size_t size;   /* 0 if they are not shared */
    size_t offset; /* in each slot */
};

_Atomic bool children_exist;

/* Fork's handlers take no argument. */
static struct {
    pthread_mutex_t forking;
    pthread_key_t thread_end;
    struct pool *pool;
    uint8_t *contents; /* shared: each slot's pages */
    uint8_t *seen;     /* the worker's copy of the counters in them */
    size_t slot_size, slot_filled;
    struct pages pages[MODULE_LIMIT];
    _Atomic size_t module_count;
    enum { ROLE_NONE, ROLE_SUPERVISOR, ROLE_WORKER, ROLE_CHILD } role;
    bool is_server;
    uint8_t *own; /* a child's part of the contents, or NULL */
} state = {PTHREAD_MUTEX_INITIALIZER};

/* A subject that forks must not fail for want of bediv's memory, so this may return NULL. */
static void *map(size_t size, int sharing)
{
    void *start =
        mmap(NULL, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    madvise(start, size, MADV_DONTDUMP);
    return start;
}

/* ---- The layout of a slot ---- */

static struct pages own_pages(const struct module *module)
{
    if (!module_is_here(module) || !module->counter_count)
        return (struct pages){0};
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t before = (uintptr_t)module->counters % page;
    return (struct pages){module->counters - before,
                          (before + module->counter_count + page - 1) / page * page};
}

/* A page can be mapped from only one place, so ranges that overlap are taken together. */
static struct pages pages_of(size_t index, size_t count)
{
    struct pages pages = own_pages(module_get(index));
    for (size_t i = 0; i < count; i++) {
        struct pages other = own_pages(module_get(i));
        uintptr_t start = MIN((uintptr_t)pages.start, (uintptr_t)other.start);
        uintptr_t end =
            MAX((uintptr_t)pages.start + pages.size, (uintptr_t)other.start + other.size);
        if (end - start < pages.size + other.size)
            pages = (struct pages){(uint8_t *)start, end - start};
    }
    return pages;
}

static struct pages place_pages(size_t index, size_t count)
{
    struct pages pages = pages_of(index, count);
    for (size_t i = 0; i < index; i++)
        if (state.pages[i].start == pages.start && state.pages[i].size == pages.size)
            return state.pages[i];
    if (state.slot_filled + pages.size > state.slot_size)
        return (struct pages){0};
    pages.offset = state.slot_filled;
    state.slot_filled += pages.size;
    return pages;
}

static struct pool *create_pool(size_t modules)
{
    state.slot_size = SLOT_SPARE;
    for (size_t i = 0; i < modules; i++)
        state.slot_size += own_pages(module_get(i)).size;
    state.contents = map(SLOT_LIMIT * state.slot_size, MAP_SHARED);
    state.seen = state.is_server ? NULL : map(SLOT_LIMIT * state.slot_size, MAP_PRIVATE);
    struct pool *pool =
        state.contents && (state.seen || state.is_server) ? map(sizeof *pool, MAP_SHARED) : NULL;
    pthread_mutexattr_t robust;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setpshared(&robust, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    for (size_t i = 0; pool && i < SLOT_LIMIT; i++)
        pthread_mutex_init(&pool->slots[i].owner, &robust);
    pthread_mutexattr_destroy(&robust);
    return pool;
}

static void update_layout(void)
{
    size_t count = module_stored_count();
    if (!children_exist)
        state.pool = create_pool(count);
    for (; state.module_count < count; state.module_count++)
        state.pages[state.module_count] = place_pages(state.module_count, count);
    children_exist = true;
}

static uint8_t *counters_in(uint8_t *slot_contents, size_t index)
{
    const struct pages *pages = &state.pages[index];
    return slot_contents + pages->offset + (module_get(index)->counters - pages->start);
}

/* ---- Slots ---- */

static bool try_lock(struct slot *slot)
{
    int result = pthread_mutex_trylock(&slot->owner);
    if (result == EOWNERDEAD)
        result = pthread_mutex_consistent(&slot->owner);
    if (result == 0 && slot->is_pinned)
        pthread_mutex_unlock(&slot->owner);
    return result == 0 && !slot->is_pinned;
}

static void pin(void *slot)
{
    ((struct slot *)slot)->is_pinned = true;
}

/* Returns the slot's contents, or NULL if all are taken. */
static uint8_t *take_slot(void)
{
    for (size_t i = 0; state.pool && i < SLOT_LIMIT; i++) {
        struct slot *slot = &state.pool->slots[i];
        if (!try_lock(slot))
            continue;
        slot->is_active = true;
        pthread_setspecific(state.thread_end, slot);
        size_t used = state.pool->used;
        while (used <= i && !atomic_compare_exchange_weak(&state.pool->used, &used, i + 1))
            continue;
        return state.contents + i * state.slot_size;
    }
    return NULL;
}

/* ---- Moving a child's pages ---- */

/* The source is volatile so that this does not become a call of a sanitizer's memcpy. */
UNCHECKED static void copy(uint8_t *to, const volatile uint8_t *from, size_t size)
{
    size_t i = 0;
    for (; i + sizeof(any_word) <= size; i += sizeof(any_word))
        *(any_word *)(to + i) = *(const volatile any_word *)(from + i);
    for (; i < size; i++)
        to[i] = from[i];
}

/* The first module whose counters lie in the pages from `at` on, or NULL. */
static const struct module *next_counters(const struct pages *pages, const uint8_t *at)
{
    const struct module *first = NULL;
    for (size_t i = 0; i < state.module_count; i++) {
        const struct module *module = module_get(i);
        if (state.pages[i].start == pages->start && module->counters >= at &&
            (!first || module->counters < first->counters))
            first = module;
    }
    return first;
}

static void copy_all_but_counters(uint8_t *to, const struct pages *pages)
{
    size_t done = 0;
    for (const struct module *module; (module = next_counters(pages, pages->start + done));) {
        size_t start = (size_t)(module->counters - pages->start);
        copy(to + done, pages->start + done, start - done);
        done = start + module->counter_count;
    }
    copy(to + done, pages->start + done, pages->size - done);
}

/* A size of 0 maps shared pages a second time. It is a plain system call, as a sanitizer's mremap
 * may take the pages for new ones and forget what it knew of them. */
static void map_over(const struct pages *pages, uint8_t *from, size_t size)
{
    syscall(SYS_mremap, from, size, pages->size, MREMAP_MAYMOVE | MREMAP_FIXED, pages->start);
}

/* The hits from before the fork are the parent's. */
static void share_without_hits(const struct pages *pages)
{
    copy_all_but_counters(state.own + pages->offset, pages);
    map_over(pages, state.own + pages->offset, 0);
}

static void share_again(const struct pages *pages)
{
    copy(state.own + pages->offset, pages->start, pages->size);
    map_over(pages, state.own + pages->offset, 0);
}

/* Without the memory for this, the two processes would share the subject's data. */
static void make_private(const struct pages *pages)
{
    uint8_t *private = map(pages->size, MAP_PRIVATE);
    if (!private)
        memory_exhausted(pages->size);
    copy(private, pages->start, pages->size);
    map_over(pages, private, pages->size);
}

/* What a signal handler wrote between the copy and the mapping would be lost. */
static void move_pages(void (*move)(const struct pages *pages))
{
    MSAN_IN_ENGINE;
    sigset_t all;
    sigset_t mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    size_t done = 0;
    for (const struct pages *each = state.pages; each < state.pages + state.module_count; each++) {
        if (each->size && each->offset == done) {
            move(each);
            done += each->size;
        }
    }
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

/* ---- Fork's handlers ---- */

static void before_fork(void)
{
    pthread_mutex_lock(&state.forking);
    if (state.role == ROLE_WORKER)
        update_layout();
    else if (state.own)
        move_pages(make_private);
}

static void in_parent(void)
{
    int error = errno;
    if (state.own)
        move_pages(share_again);
    pthread_mutex_unlock(&state.forking);
    errno = error;
}

/* A host program may have forked before it became the supervisor, and a worker shares no pool. */
static void become_worker(void)
{
    children_exist = false;
    state.pool = NULL;
    state.module_count = state.slot_filled = 0;
}

static void in_child(void)
{
    if (state.role == ROLE_SUPERVISOR)
        become_worker();
    state.role = state.role == ROLE_SUPERVISOR ? ROLE_WORKER : ROLE_CHILD;
    pthread_setspecific(state.thread_end, NULL);
    state.own = take_slot();
    if (state.own)
        move_pages(share_without_hits);
    pthread_mutex_unlock(&state.forking);
}

void children_follow(void)
{
    if (state.role == ROLE_NONE && pthread_key_create(&state.thread_end, pin) == 0)
        pthread_atfork(before_fork, in_parent, in_child);
    state.role = ROLE_SUPERVISOR;
}

bool children_include_this_process(void)
{
    return state.role == ROLE_CHILD;
}

/* ---- In the worker ---- */

UNCHECKED static void add_difference(uint8_t *counters, const uint8_t *now, uint8_t *seen,
                                     size_t count)
{
    for (size_t start = 0; start < count; start += sizeof(any_word)) {
        size_t end = MIN(start + sizeof(any_word), count);
        if (end < count && *(const any_word *)(now + start) == *(const any_word *)(seen + start))
            continue;
        for (size_t i = start; i < end; i++) {
            uint8_t value = __atomic_load_n(&now[i], __ATOMIC_RELAXED);
            counters[i] = (uint8_t)(counters[i] + value - seen[i]);
            seen[i] = value;
        }
    }
}

static void collect_slot(size_t index)
{
    struct slot *slot = &state.pool->slots[index];
    bool has_ended = try_lock(slot);
    size_t at = index * state.slot_size;
    for (size_t i = 0; i < state.module_count; i++)
        if (state.pages[i].size)
            add_difference(module_get(i)->counters, counters_in(state.contents + at, i),
                           counters_in(state.seen + at, i), module_get(i)->counter_count);
    if (has_ended) {
        slot->is_active = false;
        pthread_mutex_unlock(&slot->owner);
    }
}

void children_collect(void)
{
    size_t used = state.pool ? state.pool->used : 0;
    for (size_t i = 0; i < MIN(used, SLOT_LIMIT); i++)
        if (state.pool->slots[i].is_active)
            collect_slot(i);
}

void children_serve(void)
{
    children_follow();
    state.role = ROLE_WORKER;
    state.is_server = true;
}

void children_drain(void (*take)(size_t module, uint8_t *counters))
{
    size_t used = state.pool ? atomic_exchange(&state.pool->used, 0) : 0;
    for (size_t slot = 0; slot < MIN(used, SLOT_LIMIT); slot++) {
        state.pool->slots[slot].is_pinned = false;
        for (size_t i = 0; i < state.module_count; i++)
            if (state.pages[i].size)
                take(i, counters_in(state.contents + slot * state.slot_size, i));
    }
}
