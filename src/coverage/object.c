#include "coverage/object.h"

#include "base/hash.h"

#include <string.h>
#include <sys/auxv.h>

/* The search passes its address in `start`. */
static int visit(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    struct object *object = argument;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && object->start - start < segment->p_memsz) {
            *object = (struct object){info->dlpi_name,  info->dlpi_addr, info->dlpi_phdr,
                                      info->dlpi_phnum, start,           start + segment->p_memsz};
            return 1;
        }
    }
    return 0;
}

bool object_find(uintptr_t address, struct object *object)
{
    *object = (struct object){.path = "", .start = address};
    return dl_iterate_phdr(visit, object);
}

static uint64_t hash_build_id(const char *notes, size_t size, size_t alignment)
{
    for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        const ElfW(Nhdr) *note = (const void *)(notes + at);
        size_t content = (at + sizeof *note + note->n_namesz + alignment - 1) & ~(alignment - 1);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof "GNU" &&
            memcmp(note + 1, "GNU", sizeof "GNU") == 0)
            return hash_bytes(notes + content, note->n_descsz, 0);
        at = (content + note->n_descsz + alignment - 1) & ~(alignment - 1);
    }
    return 0;
}

static const char *contents(const struct object *object, const ElfW(Phdr) * segment)
{
    return (const char *)(object->bias + segment->p_vaddr);
}

uint64_t object_identity(const struct object *object)
{
    const ElfW(Phdr) *end = object->segments + object->segment_count;
    uint64_t hash = 0;
    for (const ElfW(Phdr) *each = object->segments; each < end && !hash; each++)
        if (each->p_type == PT_NOTE)
            hash = hash_build_id(contents(object, each), each->p_memsz, MAX(each->p_align, 4));
    if (hash)
        return hash;
    for (const ElfW(Phdr) *each = object->segments; each < end; each++)
        if (each->p_type == PT_LOAD && each->p_flags & PF_X)
            hash = hash_bytes(contents(object, each), each->p_filesz, hash);
    return hash;
}

uint64_t object_program_identity(void)
{
    struct object program;
    return object_find(getauxval(AT_ENTRY), &program) ? object_identity(&program) : 0;
}
