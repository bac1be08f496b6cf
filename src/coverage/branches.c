#include "coverage/branches.h"

#include "coverage/scan.h"

#include <stdatomic.h>
#include <string.h>

struct branches_header {
    _Atomic uint64_t end;
    _Atomic bool overflowed;
};

struct branches branches_create(struct shared *shared)
{
    size_t room =
        BRANCH_LIMIT * sizeof(uint32_t) + MODULE_LIMIT * (sizeof(struct branch_range) + 16);
    struct branches branches = {.ranges =
                                    append_log_create(shared, STORE_OTHER, MODULE_LIMIT, room)};
    branches.header = shared_alloc(shared, sizeof *branches.header);
    branches.noise = shared_alloc(shared, BRANCH_LIMIT / CHAR_BIT + sizeof(uint64_t));
    return branches;
}

static size_t size_of_range(size_t count)
{
    return sizeof(struct branch_range) + count * sizeof(uint32_t);
}

static struct branch_range *range_at(const struct branches *branches, size_t index)
{
    size_t size = 0;
    struct branch_range *range = append_log_get(&branches->ranges, index, &size);
    bool sound = range && size >= sizeof *range && size == size_of_range(range->count) &&
                 (uint64_t)range->first + range->count <= branches_end(branches) &&
                 memchr(range->path, '\0', sizeof range->path);
    return sound ? range : NULL;
}

/* Two workers may add a module at once. All then use the range that was published first. */
struct branch_range *branches_find(const struct branches *branches, uint64_t key)
{
    for (size_t i = 0, count = append_log_count(&branches->ranges); i < count; i++) {
        struct branch_range *range = range_at(branches, i);
        if (range && range->key == key)
            return range;
    }
    return NULL;
}

static void publish(const struct branches *branches, uint64_t key, size_t count, const char *path)
{
    size_t padded = (count + SCAN_BLOCK - 1) / SCAN_BLOCK * SCAN_BLOCK;
    uint64_t first = atomic_fetch_add(&branches->header->end, padded);
    size_t size = size_of_range(count);
    struct branch_range *range = append_log_reserve(&branches->ranges, size);
    if (!range || first + padded > BRANCH_LIMIT)
        return;
    range->key = key;
    range->first = (uint32_t)first;
    range->count = (uint32_t)count;
    if (*path && !realpath(path, range->path))
        snprintf(range->path, sizeof range->path, "%s", path);
    append_log_publish(&branches->ranges, range, size);
}

struct branch_range *branches_reserve(const struct branches *branches, uint64_t key, size_t count,
                                      const char *path)
{
    if (!branches_find(branches, key))
        publish(branches, key, count, path);
    struct branch_range *range = branches_find(branches, key);
    return range && range->count == count ? range : NULL;
}

static void add_places(struct branch_range *range, const struct module *module)
{
    for (size_t i = 0; i < module->branches.count; i++) {
        uintptr_t place = module_place(module, i);
        range->places[i] = place <= UINT32_MAX ? (uint32_t)place : 0;
    }
    range->identity = module_identity(module);
    range->is_loaded = true;
}

const struct branch_range *branches_add(const struct branches *branches,
                                        const struct module *module)
{
    struct branch_range *range = module
                                     ? branches_reserve(branches, module_key(module),
                                                        module->branches.count, module->object.path)
                                     : NULL;
    if (!range)
        branches->header->overflowed = true;
    else if (!range->is_loaded)
        add_places(range, module);
    return range;
}

bool branches_overflowed(const struct branches *branches)
{
    return branches->header->overflowed;
}

size_t branches_end(const struct branches *branches)
{
    uint64_t end = branches->header->end;
    return MIN(end, BRANCH_LIMIT);
}

size_t branches_total(const struct branches *branches)
{
    size_t total = 0;
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; (range = branches_next(branches, &cursor));)
        total += range->count;
    return total;
}

const struct branch_range *branches_next(const struct branches *branches, size_t *cursor)
{
    while (*cursor < append_log_count(&branches->ranges)) {
        const struct branch_range *range = range_at(branches, (*cursor)++);
        if (range && branches_find(branches, range->key) == range)
            return range;
    }
    return NULL;
}

void branches_mark_noisy(const struct branches *branches, uint32_t branch)
{
    __atomic_fetch_or(&branches->noise[branch / SCAN_BLOCK], UINT64_C(1) << branch % SCAN_BLOCK,
                      __ATOMIC_RELAXED);
}

bool branches_is_noisy(const struct branches *branches, uint32_t branch)
{
    return branches->noise[branch / SCAN_BLOCK] >> branch % SCAN_BLOCK & 1;
}

size_t branches_count_noisy(const struct branches *branches)
{
    size_t count = 0;
    for (size_t i = 0; i < branches_end(branches) / SCAN_BLOCK; i++)
        count += (size_t)__builtin_popcountll(branches->noise[i]);
    return count;
}
