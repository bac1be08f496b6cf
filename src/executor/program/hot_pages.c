#include "executor/program/hot_pages.h"

#include "coverage/code.h"

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_SEGMENTS = 128, FIRST_LESSON = 16 };

/* Of an entry in /proc/self/pagemap. */
#define IS_PRESENT (UINT64_C(1) << 63)
#define IS_SWAPPED (UINT64_C(1) << 62)
#define IS_OF_FILE (UINT64_C(1) << 61)

static struct segment {
    uint8_t *start;
    size_t first, count; /* among all the pages */
    int protection;
    bool is_copied; /* by a fork */
} segments[MOST_SEGMENTS];

static size_t segment_count, page_count, page_size;
static bool is_learning;
static uint64_t entries[HOT_PAGES_MOST];

/* These are plain system calls, as the program may have functions of the same names. */
static bool read_entries(const struct segment *segment)
{
    size_t size = segment->count * sizeof *entries;
    long fd = syscall(SYS_openat, AT_FDCWD, "/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
    long done = syscall(SYS_pread64, fd, entries, size,
                        (uintptr_t)segment->start / page_size * sizeof *entries);
    syscall(SYS_close, fd);
    return done == (long)size;
}

/* Whatever has been written there would be lost. */
static bool is_as_in_file(const struct segment *segment)
{
    bool is_clean = read_entries(segment);
    for (size_t i = 0; i < segment->count; i++)
        is_clean &= !(entries[i] & (IS_PRESENT | IS_SWAPPED)) || entries[i] & IS_OF_FILE;
    return is_clean;
}

static int add_segments(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size, (void)unused;
    for (const ElfW(Phdr) *each = object->dlpi_phdr; each < object->dlpi_phdr + object->dlpi_phnum;
         each++) {
        uintptr_t start = object->dlpi_addr + each->p_vaddr;
        struct segment segment = {(uint8_t *)(start - start % page_size), page_count,
                                  (start % page_size + each->p_filesz) / page_size,
                                  each->p_flags & PF_X ? PROT_READ | PROT_EXEC : PROT_READ};
        bool is_kernels = (uintptr_t)segment.start == getauxval(AT_SYSINFO_EHDR);
        segment.count += (start + each->p_filesz) % page_size != 0;
        if (each->p_type == PT_LOAD && (each->p_flags & (PF_R | PF_W)) == PF_R && !is_kernels &&
            segment.count > 1 && segment_count < MOST_SEGMENTS &&
            page_count + segment.count <= HOT_PAGES_MOST && is_as_in_file(&segment)) {
            segments[segment_count++] = segment;
            page_count += segment.count;
        }
    }
    return 0;
}

static void advise(uint8_t *start, size_t pages, int advice)
{
    syscall(SYS_madvise, start, pages * page_size, advice);
}

void hot_pages_before_run(void)
{
    static uint64_t runs;
    runs++;
    is_learning = runs >= FIRST_LESSON && !(runs & (runs - 1));
    if (runs == FIRST_LESSON) {
        page_size = getauxval(AT_PAGESZ);
        dl_iterate_phdr(add_segments, NULL);
    }
    for (const struct segment *each = segments; is_learning && each < segments + segment_count;
         each++)
        for (size_t i = 1; i < each->count; i += 2)
            advise(each->start + i * page_size, 1, MADV_DONTDUMP);
    for (size_t i = 0; runs == FIRST_LESSON && i < segment_count; i++)
        advise(segments[i].start, segments[i].count, MADV_DONTNEED);
}

void hot_pages_report(bool is_touched[HOT_PAGES_MOST])
{
    for (const struct segment *each = segments; is_learning && each < segments + segment_count;
         each++)
        for (size_t i = read_entries(each) ? 0 : each->count; i < each->count; i++)
            is_touched[each->first + i] = entries[i] & IS_PRESENT;
}

__attribute__((no_sanitize("address"))) static void make_one_page_private(struct segment *segment)
{
    volatile uint8_t *first = segment->start;
    size_t size = segment->count * page_size;
    segment->is_copied = true;
    if (mprotect(segment->start, size, segment->protection | PROT_WRITE) != 0)
        return;
    *first = *first;
    mprotect(segment->start, size, segment->protection);
}

void hot_pages_after_run(const bool is_touched[HOT_PAGES_MOST])
{
    for (struct segment *each = segments; is_learning && each < segments + segment_count; each++) {
        __attribute__((unused)) static volatile uint8_t sink;
        bool is_used = false;
        for (size_t i = 0; i < each->count; i++) {
            if (is_touched[each->first + i]) {
                sink += code_byte(each->start + i * page_size);
                is_used = true;
            }
        }
        advise(each->start, each->count, MADV_DODUMP);
        if (is_used && !each->is_copied)
            make_one_page_private(each);
    }
}
