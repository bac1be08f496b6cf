#include "coverage/cmp_patch.h"

#include "base/msan.h"
#include "coverage/checks/x86.h"
#include "coverage/cmp_trace.h"
#include "coverage/code.h"
#include "coverage/module.h"
#include "shm/mapping.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A call of a compiler's callback is switched as a site is, but starts on. */
static struct patchable {
    uint8_t *code;
    size_t size;
    const struct cmp_listener *volatile *slot; /* if it has hooks of its own */
    void (*const *callbacks)(void);
    size_t callback_count;
    uint32_t *sites; /* their offsets in the code */
    size_t count;
    size_t second_run;    /* they ascend up to this one, and again from it */
    uint32_t first, last; /* the lowest of those, and the highest */
    bool has_on, has_off; /* among its sites, as they are now */
    bool has_copies;
    off_t copies_at; /* in their file: the pages switched on, and then off */
} objects[MODULE_LIMIT];

static _Atomic size_t object_count;
static const struct cmp_listener *current;
static bool has_switched;
static int copies_fd = -1;
static struct cmp_watch watched; /* the sites that are on, if only some are */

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

static size_t index_of(uintptr_t site)
{
    size_t i = 0;
    while (i < object_count && site - (uintptr_t)objects[i].code >= objects[i].size)
        i++;
    return i;
}

/* The object that has this code, which is added if it is new. NULL if there is no room. */
static struct patchable *object_at(uintptr_t address)
{
    static struct shared never_freed;
    struct object code;
    if (index_of(address) < object_count)
        return &objects[index_of(address)];
    if (object_count == MODULE_LIMIT || !object_find(address, &code))
        return NULL;
    object_pin(&code);
    objects[object_count] = (struct patchable){(uint8_t *)code.start, code.end - code.start};
    objects[object_count].sites =
        private_alloc(&never_freed, (code.end - code.start) * sizeof(uint32_t));
    return &objects[object_count++];
}

/* Adds the calls of the callbacks, or else the sites that lead to a stub. Other instructions can
 * hold the same bytes by chance, and to switch those would break the program. */
static bool find_sites(struct patchable *object, uintptr_t stub)
{
    size_t before = object->count;
#ifdef __x86_64__
    const uint8_t *end = object->code + object->size - SITE_SIZE + 1;
    const uint8_t *known = object->code;
    for (const uint8_t *at = object->code; (at = code_find(at, end, stub ? SITE_OFF : SITE_ON));
         at++) {
        uintptr_t target = code_relative_address(at + 1);
        if ((stub ? target == stub : is_callback(object, target)) &&
            x86_is_start(known, at, object->code + object->size)) {
            object->sites[object->count++] = (uint32_t)(at - object->code);
            known = at;
        }
    }
#else
    (void)stub;
#endif
    if (object->count > before) {
        object->second_run = before;
        object->first = before ? MIN(object->first, object->sites[before]) : object->sites[0];
        object->last = MAX(object->last, object->sites[object->count - 1]);
    }
    return object->count > before;
}

void cmp_patch_add(const struct cmp_listener *volatile *slot, void (*const *callbacks)(void),
                   size_t count)
{
    MSAN_IN_ENGINE;
    struct patchable *object = object_at((uintptr_t)callbacks[0]);
    if (!object)
        return;
    *slot = current;
    object->slot = slot;
    object->callbacks = callbacks;
    object->callback_count = count;
    object->has_on |= find_sites(object, 0);
}

void cmp_patch_add_sites(uintptr_t stub, void (**tracer)(void))
{
    MSAN_IN_ENGINE;
    struct patchable *object = object_at(stub);
    *tracer = cmp_trace;
    if (object)
        object->has_off |= find_sites(object, stub);
}

struct pages {
    uint8_t *start;
    size_t size;
};

/* Those that have its sites. */
static struct pages pages_of(const struct patchable *object)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    uint8_t *first = object->code + object->first;
    size_t skipped = (uintptr_t)first % page;
    return (struct pages){first - skipped,
                          (skipped + object->last - object->first) / page * page + page};
}

/* Into its pages, or a copy of them. */
static void write_sites(const struct patchable *object, uint8_t *pages, bool is_off)
{
    const uint32_t *sites = object->sites;
    ptrdiff_t shift = object->code - pages_of(object).start;
    for (size_t i = 0, count = object->count; i < count; i++)
        pages[sites[i] + shift] = is_off ? SITE_OFF : SITE_ON;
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
    write_sites(object, pages.start, is_off);
    mprotect(pages.start, pages.size, PROT_READ | PROT_EXEC);
    return true;
}

static void patch(struct patchable *object, bool is_off)
{
    if ((is_off ? object->has_on : object->has_off) &&
        (map_copy(object, is_off) || patch_in_place(object, is_off))) {
        object->has_on = !is_off;
        object->has_off = is_off;
    }
}

/* The kernel reads the code, as a sanitizer's functions may not. The mapping's rights show whether
 * the system lets such a file be run. */
static bool copy_pages(const struct patchable *object)
{
    struct pages pages = pages_of(object);
    for (int i = 0; i < 2; i++)
        if (syscall(SYS_write, copies_fd, pages.start, pages.size) != (long)pages.size)
            return false;
    uint8_t *copy = mmap(NULL, 2 * pages.size, PROT_READ | PROT_WRITE, MAP_SHARED, copies_fd,
                         object->copies_at);
    if (copy == MAP_FAILED)
        return false;
    write_sites(object, copy, false);
    write_sites(object, copy + pages.size, true);
    bool may_run = mprotect(copy, 2 * pages.size, PROT_READ | PROT_EXEC) == 0;
    munmap(copy, 2 * pages.size);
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
            madvise(objects[i].sites, objects[i].size * sizeof *objects[i].sites, MADV_DONTFORK);
}

void cmp_patch_close_copies(void)
{
    close(copies_fd);
}

static bool is_among(const uint32_t *sites, size_t first, size_t end, uint32_t offset)
{
    while (first + 1 < end)
        *(sites[(first + end) / 2] <= offset ? &first : &end) = (first + end) / 2;
    return first < end && sites[first] == offset;
}

/* A place may also be that of a call of memcmp, or of nothing at all. */
static void patch_one(uint32_t place, uint8_t opcode)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < object_count; i++) {
        const struct patchable *object = &objects[i];
        uint32_t offset = (place ^ (uint32_t)i << 24) - SITE_SIZE;
        if (object->has_copies ||
            (!is_among(object->sites, 0, object->second_run, offset) &&
             !is_among(object->sites, object->second_run, object->count, offset)))
            continue;
        uint8_t *site = object->code + offset;
        uint8_t *start = site - (uintptr_t)site % page;
        if (mprotect(start, page, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
            continue;
        *site = opcode;
        mprotect(start, page, PROT_READ | PROT_EXEC);
    }
}

static void set_listener(const struct cmp_listener *new_listener)
{
    current = new_listener;
    has_switched = true;
    for (size_t i = 0; i < object_count; i++)
        if (objects[i].slot)
            *objects[i].slot = new_listener;
}

void cmp_patch_switch(const struct cmp_listener *new_listener)
{
    while (watched.count)
        patch_one(watched.sites[--watched.count], SITE_OFF);
    set_listener(new_listener);
    for (size_t i = 0; i < object_count; i++)
        patch(&objects[i], !new_listener);
}

bool cmp_patch_switch_some(const struct cmp_listener *new_listener, const struct cmp_watch *watch)
{
    size_t same = 0;
    while (same < MIN(watch->count, watched.count) && watch->sites[same] == watched.sites[same])
        same++;
    if (same == watch->count && same == watched.count)
        return false;
    while (watched.count > same)
        patch_one(watched.sites[--watched.count], SITE_OFF);
    for (; watched.count < watch->count; watched.count++)
        patch_one(watched.sites[watched.count] = watch->sites[watched.count], SITE_ON);
    set_listener(new_listener);
    return true;
}

void cmp_patch_refresh(void)
{
    if (has_switched)
        cmp_patch_switch(watched.count ? NULL : current);
}

size_t cmp_patch_count(void)
{
    size_t count = 0;
    for (size_t i = 0; i < object_count; i++)
        count += objects[i].has_copies ? 0 : objects[i].count;
    return count;
}

bool cmp_patch_is_refused(void)
{
    size_t i = 0;
    while (i < object_count && !objects[i].has_off)
        i++;
    if (i == object_count)
        return false;
    uint8_t *page = pages_of(&objects[i]).start;
    return mprotect(page, 1, PROT_READ | PROT_WRITE | PROT_EXEC) != 0 ||
           mprotect(page, 1, PROT_READ | PROT_EXEC) != 0;
}

bool cmp_patch_is_callback(uintptr_t address)
{
    return index_of(address) < object_count && is_callback(&objects[index_of(address)], address);
}

bool cmp_patch_has_site(uintptr_t site)
{
    return index_of(site) < object_count && objects[index_of(site)].slot;
}

/* Any other object is loaded at the start of a page. */
uint32_t cmp_patch_place_of(uintptr_t site)
{
    size_t i = index_of(site);
    return i < object_count ? (uint32_t)(site - (uintptr_t)objects[i].code) ^ (uint32_t)i << 24
                            : (uint32_t)(site % SMALLEST_PAGE);
}
