#include "coverage/module.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/msan.h"
#include "coverage/calls.h"
#include "coverage/listing.h"

#include <sys/mman.h>
#include <unistd.h>

extern const char bd_impl_clang_hooks;
LINK_WITH(bd_impl_clang_hooks);

/* The loader runs one constructor at a time, so there is one writer. */
static struct module modules[MODULE_LIMIT];
_Atomic size_t module_count;
static struct shared never_freed;

size_t module_stored_count(void)
{
    size_t count = module_count;
    return MIN(count, MODULE_LIMIT);
}

__attribute__((weak)) void AnnotateBenignRaceSized(const char *file, int line,
                                                   const volatile void *start, size_t size,
                                                   const char *description);

/* Threads share the counters with no lock, which is no race of the subject's to report. */
static void add(const struct module *module)
{
    if (AnnotateBenignRaceSized)
        AnnotateBenignRaceSized(__FILE__, __LINE__, module->counters, module->counter_count,
                                "coverage");
    if (module_is_here(module))
        object_pin(&module->object);
    if (module_count < MODULE_LIMIT)
        modules[module_count] = *module;
    module_count++;
}

void module_add_counters(uint8_t *start, const uint8_t *end)
{
    for (size_t i = 0; i < module_stored_count(); i++)
        if (modules[i].counters == start)
            return;
    struct module module = {.counters = start, .counter_count = (size_t)(end - start)};
    if (module.counter_count && object_find((uintptr_t)start, &module.object))
        add(&module);
}

/* Each entry is an address and its flags. Dead-stripping can leave the table another length than
 * the counters, and then no entry can be matched with its counter. */
void module_add_places(const uintptr_t *start, const uintptr_t *end)
{
    enum { STRIDE = 2 };
    struct object object;
    object_find((uintptr_t)start, &object);
    for (struct module *module = modules; module < modules + module_stored_count(); module++) {
        if (module->object.segments == object.segments && module->kind == BY_CLANG &&
            module->counter_count * STRIDE == (size_t)(end - start)) {
            module->places = start;
            module->place_stride = STRIDE;
        }
    }
}

void module_add_increments(uint8_t *start, const uint8_t *end, uintptr_t code)
{
    struct module module = {.counters = start,
                            .counter_count = (size_t)(end - start),
                            .place_stride = 1,
                            .kind = BY_INCREMENTS};
    if (!module.counter_count || !object_find(code, &module.object))
        return;
    MSAN_IN_ENGINE;
    module.places = calls_locate_increments(&module.object, start, module.counter_count);
    add(&module);
}

void module_add_calls(struct call_map *map, uintptr_t callback)
{
    struct module module = {.place_stride = 1, .kind = BY_CALLS};
    if (!object_find(callback, &module.object))
        return;
    MSAN_IN_ENGINE;
    module.counter_count = calls_number(map, &module.object, callback, &module.places);
    module.counters = map->counters;
    if (module.counter_count)
        add(&module);
}

void module_add_listed(const char *path, struct view listing, uint8_t *counters)
{
    add(&(struct module){.object.path = path,
                         .counters = counters,
                         .counter_count = listing_count(listing),
                         .kind = BY_LISTING,
                         .identity = listing_identity(listing)});
}

void module_add_remote(struct module module)
{
    module.is_remote = module.is_examined = true;
    add(&module);
}

uint64_t module_identity(const struct module *module)
{
    return module_is_here(module) ? object_identity(&module->object) : module->identity;
}

uintptr_t module_place(const struct module *module, size_t branch)
{
    size_t counter = module->branches.counter_of ? module->branches.counter_of[branch] : branch;
    if (module->kind == BY_LISTING)
        return counter + 1;
    return module->places ? module->places[counter * module->place_stride] - module->object.bias
                          : 0;
}

const struct module *module_get(size_t index)
{
    return index < MODULE_LIMIT ? &modules[index] : NULL;
}

static void number_branches(struct module *module)
{
    const ElfW(Phdr) *code = object_segment(&module->object, PT_LOAD, PF_R | PF_X);
    struct counted_code counted = {.counters = module->counters,
                                   .count = module->counter_count,
                                   .calls = module->kind == BY_CALLS ? module->places : NULL,
                                   .is_pruned = module->kind == BY_CLANG};
    if (!code || !object_find(module->object.bias + code->p_vaddr, &counted.code) ||
        !checks_number_branches(&never_freed, &counted, &module->branches))
        module->branches.count = module->counter_count;
}

/* This waits until a module is measured, as many commands measure nothing. */
const struct module *module_examine(size_t index)
{
    if (index < MODULE_LIMIT && !modules[index].is_examined) {
        number_branches(&modules[index]);
        modules[index].is_examined = true;
    }
    return module_get(index);
}

void module_drop_places(size_t index)
{
    struct module *module = &modules[index];
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t size = module->counter_count * module->place_stride * sizeof *module->places;
    size_t head = MIN(-(uintptr_t)module->places % page, size);
    if (module->places)
        madvise((char *)module->places + head, (size - head) / page * page, MADV_DONTNEED);
    module->places = NULL;
}

uint64_t module_key(const struct module *module)
{
    return hash_string(file_name(module->object.path), module_identity(module) + module->kind);
}

static uint64_t assumed_build;

void module_assume_build(uint64_t build)
{
    assumed_build = build;
}

uint64_t module_build(void)
{
    if (assumed_build)
        return assumed_build;
    uint64_t build = object_program_identity();
    for (size_t i = 0; i < module_stored_count(); i++)
        build += module_key(&modules[i]);
    return build;
}
