#include "coverage/object.h"

#include "base/hash.h"
#include "coverage/listing.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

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

const ElfW(Phdr) * object_segment(const struct object *object, uint32_t type, uint32_t flags)
{
    for (size_t i = 0; i < object->segment_count; i++)
        if (object->segments[i].p_type == type && (object->segments[i].p_flags & flags) == flags)
            return &object->segments[i];
    return NULL;
}

uintptr_t object_segment_end(const struct object *object, uintptr_t address)
{
    for (size_t i = 0; i < object->segment_count; i++) {
        const ElfW(Phdr) *segment = &object->segments[i];
        uintptr_t start = object->bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_R &&
            address - start < segment->p_memsz)
            return start + segment->p_memsz;
    }
    return 0;
}

/* A static program has no other objects, and gets a warning from the linker for using dlopen. */
#pragma weak dlopen

void object_pin(const struct object *object)
{
    if (*object->path && dlopen)
        dlopen(object->path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

static uint64_t hash_build_id(struct view notes, size_t alignment)
{
    for (ElfW(Nhdr) note; notes.size >= sizeof note;) {
        memcpy(&note, notes.data, sizeof note);
        size_t start = (sizeof note + note.n_namesz + alignment - 1) & ~(alignment - 1);
        if (start + note.n_descsz > notes.size)
            break;
        if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
            memcmp(notes.data + sizeof note, "GNU", sizeof "GNU") == 0)
            return hash_bytes(notes.data + start, note.n_descsz, 0);
        notes = view_skip(notes, (start + note.n_descsz + alignment - 1) & ~(alignment - 1));
    }
    return 0;
}

/* From a file if there is one, and otherwise from memory. */
static struct view contents(const struct object *object, const ElfW(Phdr) * segment,
                            struct view file)
{
    if (!file.data)
        return (struct view){(const char *)(object->bias + segment->p_vaddr), segment->p_filesz};
    file = view_skip(file, segment->p_offset);
    return (struct view){file.data, MIN(file.size, segment->p_filesz)};
}

static uint64_t identify(const struct object *object, struct view file)
{
    const ElfW(Phdr) *end = object->segments + object->segment_count;
    uint64_t hash = 0;
    for (const ElfW(Phdr) *each = object->segments; each < end && !hash; each++)
        if (each->p_type == PT_NOTE)
            hash = hash_build_id(contents(object, each, file), each->p_align == 8 ? 8 : 4);
    if (hash)
        return hash;
    for (const ElfW(Phdr) *each = object->segments; each < end; each++) {
        struct view code = contents(object, each, file);
        if (each->p_type == PT_LOAD && each->p_flags & PF_X)
            hash = hash_bytes(code.data, code.size, hash);
    }
    return hash;
}

uint64_t object_identity(const struct object *object)
{
    return identify(object, (struct view){0});
}

uint64_t object_identity_in(struct view file)
{
    ElfW(Ehdr) header = {0};
    ElfW(Phdr) segments[64];
    if (file.size >= sizeof header)
        memcpy(&header, file.data, sizeof header);
    struct view table = view_skip(file, header.e_phoff);
    size_t size = header.e_phnum * sizeof *segments;
    if (memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || size > MIN(table.size, sizeof segments))
        return listing_identity(file);
    memcpy(segments, table.data, size);
    return identify(&(struct object){.segments = segments, .segment_count = header.e_phnum}, file);
}

uint64_t object_identity_at(const char *path)
{
    struct stat status = {0};
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return 0;
    size_t size = fstat(fd, &status) == 0 ? (size_t)status.st_size : 0;
    char *file = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    if (file == MAP_FAILED)
        return 0;
    uint64_t identity = object_identity_in((struct view){file, size});
    munmap(file, size);
    return identity;
}

uint64_t object_program_identity(void)
{
    struct object program;
    return object_find(getauxval(AT_ENTRY), &program) ? object_identity(&program) : 0;
}
