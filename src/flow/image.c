#include "flow/image.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_SEGMENTS = 64 };

/* Data that can be written holds no code and no jump table. */
static bool is_needed(const ElfW(Phdr) * segment)
{
    return segment->p_type == PT_LOAD && !(segment->p_flags & PF_W);
}

static bool load(struct image *image, int fd)
{
    ElfW(Ehdr) header;
    if (pread(fd, &header, sizeof header, 0) != sizeof header ||
        memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_machine != EM_X86_64 ||
        header.e_phnum > MOST_SEGMENTS)
        return false;
    ElfW(Phdr) *segments = memory_zeroed(header.e_phnum, sizeof *segments);
    size_t size = header.e_phnum * sizeof *segments;
    image->object = (struct object){"", .segments = segments, header.e_phnum};
    if (pread(fd, segments, size, (off_t)header.e_phoff) != (ssize_t)size)
        return false;
    for (size_t i = 0; i < header.e_phnum; i++)
        if (segments[i].p_type == PT_LOAD)
            image->size = MAX(image->size, segments[i].p_vaddr + segments[i].p_memsz);
    void *memory = mmap(NULL, image->size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED)
        return false;
    image->memory = memory;
    image->object.bias = (uintptr_t)memory;
    for (const ElfW(Phdr) *each = segments; each < segments + header.e_phnum; each++)
        if (is_needed(each) && (each->p_filesz > each->p_memsz ||
                                pread(fd, (char *)memory + each->p_vaddr, each->p_filesz,
                                      (off_t)each->p_offset) != (ssize_t)each->p_filesz))
            return false;
    return true;
}

bool image_open(struct image *image, const char *path, uint64_t identity)
{
    *image = (struct image){0};
    int fd = object_identity_at(path) == identity ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    bool is_loaded = fd >= 0 && load(image, fd);
    close(fd);
    const ElfW(Phdr) *code =
        is_loaded ? object_segment(&image->object, PT_LOAD, PF_R | PF_X) : NULL;
    if (!code || code->p_vaddr + code->p_memsz > UINT32_MAX)
        return false;
    image->object.start = image->object.bias + code->p_vaddr;
    image->object.end = image->object.start + code->p_memsz;
    return true;
}

void image_close(struct image *image)
{
    if (image->memory)
        munmap(image->memory, image->size);
    free((void *)image->object.segments);
}
