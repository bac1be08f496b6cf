#include "coverage/cmp_patch.h"

#include "base/msan.h"
#include "coverage/code.h"
#include "coverage/module.h"
#include "shm/mapping.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Both opcodes take four more bytes. TEST only sets the flags, which no code expects a call to
 * keep. */
enum { CALL = 0xe8, TEST_EAX = 0xa9, CALL_SIZE = 5 };

static struct patchable {
    const struct cmp_listener *volatile *slot;
    uint8_t *code;
    size_t size;
    void (*const *callbacks)(void);
    size_t callback_count;
    uint32_t *calls; /* their offsets in the code */
    size_t count;
    bool is_off;
    bool has_copies;
    off_t copies_at; /* in their file: the pages as they are, and then switched off */
} objects[MODULE_LIMIT];

static _Atomic size_t object_count;
static const struct cmp_listener *current;
static bool has_switched;
static int copies_fd = -1;

/* A sanitizer's runtime has callbacks of the same names, so a reference to those would not take the
 * program's hooks from the archive. */
LINK_WITH(listener);

static bool is_callback(const struct patchable *object, uintptr_t address)
{
    for (size_t i = 0; i < object->callback_count; i++)
        if (address == (uintptr_t)object->callbacks[i])
            return true;
    return false;
}

static void find_calls(struct patchable *object)
{
#ifdef __x86_64__
    static struct shared never_freed;
    const uint8_t *end = object->code + object->size - CALL_SIZE + 1;
    object->calls = private_alloc(&never_freed, object->size * sizeof *object->calls);
    for (const uint8_t *at = object->code; (at = code_find(at, end, CALL)); at++)
        if (is_callback(object, code_relative_address(at + 1)))
            object->calls[object->count++] = (uint32_t)(at - object->code);
#else
    (void)object;
#endif
}

void cmp_patch_add(const struct cmp_listener *volatile *slot, void (*const *callbacks)(void),
                   size_t count)
{
    struct object code;
    if (object_count == MODULE_LIMIT || !object_find((uintptr_t)callbacks[0], &code))
        return;
    MSAN_IN_ENGINE;
    object_pin(&code);
    *slot = current;
    objects[object_count] =
        (struct patchable){slot, (uint8_t *)code.start, code.end - code.start, callbacks, count};
    find_calls(&objects[object_count]);
    object_count++;
}

struct pages {
    uint8_t *start;
    size_t size;
};

static struct pages pages_of(const struct patchable *object)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t skipped = (uintptr_t)object->code % page;
    return (struct pages){object->code - skipped,
                          (skipped + object->size + page - 1) / page * page};
}

static void write_calls(const struct patchable *object, uint8_t *code, bool is_off)
{
    for (size_t i = 0; i < object->count; i++)
        code[object->calls[i]] = is_off ? TEST_EAX : CALL;
}

static bool map_copy(const struct patchable *object, bool is_off)
{
    struct pages pages = pages_of(object);
    return object->has_copies &&
           syscall(SYS_mmap, pages.start, pages.size, PROT_READ | PROT_EXEC,
                   MAP_PRIVATE | MAP_FIXED, copies_fd,
                   object->copies_at + (is_off ? (off_t)pages.size : 0)) != -1;
}

static bool patch_in_place(const struct patchable *object, bool is_off)
{
    struct pages pages = pages_of(object);
    if (object->has_copies ||
        mprotect(pages.start, pages.size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    write_calls(object, object->code, is_off);
    mprotect(pages.start, pages.size, PROT_READ | PROT_EXEC);
    return true;
}

static void patch(struct patchable *object, bool is_off)
{
    if (object->is_off != is_off && object->count &&
        (map_copy(object, is_off) || patch_in_place(object, is_off)))
        object->is_off = is_off;
}

/* The kernel reads the code, as a sanitizer's functions may not. The mapping's rights show whether
 * the system lets such a file be run. */
static bool copy_pages(const struct patchable *object)
{
    struct pages pages = pages_of(object);
    for (int i = 0; i < 2; i++)
        if (syscall(SYS_write, copies_fd, pages.start, pages.size) != (long)pages.size)
            return false;
    uint8_t *copy = mmap(NULL, pages.size, PROT_READ | PROT_WRITE, MAP_SHARED, copies_fd,
                         object->copies_at + (off_t)pages.size);
    if (copy == MAP_FAILED)
        return false;
    write_calls(object, copy + (object->code - pages.start), true);
    bool may_run = mprotect(copy, pages.size, PROT_READ | PROT_EXEC) == 0;
    munmap(copy, pages.size);
    return may_run;
}

void cmp_patch_make_copies(void)
{
    copies_fd = memfd_create("bediv-code", MFD_CLOEXEC);
    for (struct patchable *object = objects; object < objects + object_count; object++) {
        object->copies_at = lseek(copies_fd, 0, SEEK_CUR);
        object->has_copies = object->count && copy_pages(object);
    }
    for (size_t i = 0; i < object_count; i++)
        if (objects[i].has_copies)
            madvise(objects[i].calls, objects[i].size * sizeof *objects[i].calls, MADV_DONTFORK);
}

void cmp_patch_close_copies(void)
{
    close(copies_fd);
}

void cmp_patch_switch(const struct cmp_listener *new_listener)
{
    current = new_listener;
    has_switched = true;
    for (size_t i = 0; i < object_count; i++) {
        *objects[i].slot = new_listener;
        patch(&objects[i], !new_listener);
    }
}

void cmp_patch_refresh(void)
{
    if (has_switched)
        cmp_patch_switch(current);
}

size_t cmp_patch_count(void)
{
    size_t count = 0;
    for (size_t i = 0; i < object_count; i++)
        count += objects[i].has_copies ? 0 : objects[i].count;
    return count;
}

bool cmp_patch_is_callback(uintptr_t address)
{
    for (size_t i = 0; i < object_count; i++)
        if (address - (uintptr_t)objects[i].code < objects[i].size)
            return is_callback(&objects[i], address);
    return false;
}

static size_t index_of(uintptr_t site)
{
    size_t i = 0;
    while (i < object_count && site - (uintptr_t)objects[i].code >= objects[i].size)
        i++;
    return i;
}

bool cmp_patch_has_site(uintptr_t site)
{
    return index_of(site) < object_count;
}

/* Any other object is loaded at the start of a page. */
uint32_t cmp_patch_place_of(uintptr_t site)
{
    enum { SMALLEST_PAGE = 4096 };
    size_t i = index_of(site);
    return i < object_count ? (uint32_t)(site - (uintptr_t)objects[i].code) ^ (uint32_t)i << 24
                            : (uint32_t)(site % SMALLEST_PAGE);
}
