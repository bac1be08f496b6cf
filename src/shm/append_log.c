#include "shm/append_log.h"

#include "shm/safepoint.h"

#include <math.h>
#include <string.h>

enum { ALIGNMENT = 16 };

struct append_log_header {
    _Atomic uint64_t bytes_reserved, records_reserved;
    _Atomic uint64_t count_hint; /* at most the true count; readers and writers move it up */
    _Atomic uint64_t entries[];  /* (offset + 1) << 32 | size, or 0 while unpublished */
};

struct append_log append_log_create(struct shared *shared, enum store store, size_t max_records,
                                    size_t max_bytes)
{
    struct append_log log = {NULL, NULL, max_records, max_bytes,
                             shared_drop_counter(shared, store)};
    log.header = shared_alloc(shared, sizeof *log.header + max_records * sizeof(uint64_t));
    log.bytes = shared_alloc(shared, max_bytes);
    return log;
}

struct append_log append_log_create_store(struct shared *shared, enum store store)
{
    size_t size = shared->store_size ? shared->store_size : STORE_DEFAULT_SIZE;
    struct append_log log = append_log_create(shared, store, STORE_MAX_CASES, size);
    log.safepoint = store_is_compacted(store) ? safepoint_of(shared) : NULL;
    return log;
}

static size_t padded(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

/* A failure leaves one of the two counters past its limit, which marks the log as full. */
static void *try_to_reserve(const struct append_log *log, size_t size)
{
    if (log->header->records_reserved++ >= log->max_records)
        return NULL;
    uint64_t offset = atomic_fetch_add(&log->header->bytes_reserved, padded(size));
    return offset <= log->max_bytes - padded(size) ? log->bytes + offset : NULL;
}

static void *wait_for_room(const struct append_log *log, size_t size)
{
    void *room = NULL;
    while (!(room = try_to_reserve(log, size)) && log->safepoint->own_flag) {
        safepoint_request(log->safepoint);
        safepoint_wait(log->safepoint);
    }
    return room;
}

void *append_log_reserve(const struct append_log *log, size_t size)
{
    if (log->safepoint && padded(size) <= append_log_quota(log).bytes)
        return wait_for_room(log, size);
    void *room =
        !log->safepoint && padded(size) <= log->max_bytes ? try_to_reserve(log, size) : NULL;
    if (!room)
        ++*log->drops;
    return room;
}

double append_log_load(const struct append_log *log)
{
    return fmax((double)log->header->records_reserved / (double)log->max_records,
                (double)log->header->bytes_reserved / (double)log->max_bytes);
}

size_t append_log_count(const struct append_log *log)
{
    uint64_t hint = log->header->count_hint;
    uint64_t count = MIN(hint, log->max_records);
    while (count < log->max_records && log->header->entries[count])
        count++;
    if (count > hint)
        log->header->count_hint = count;
    return count;
}

static uint64_t entry_for(size_t offset, size_t size)
{
    return (uint64_t)(offset + 1) << 32 | size;
}

size_t append_log_publish(const struct append_log *log, const void *record, size_t size)
{
    uint64_t entry = entry_for((size_t)((const char *)record - log->bytes), size);
    for (size_t index = append_log_count(log); index < log->max_records; index++) {
        uint64_t empty = 0;
        if (atomic_compare_exchange_strong(&log->header->entries[index], &empty, entry))
            return index;
    }
    return log->max_records;
}

void *append_log_get(const struct append_log *log, size_t index, size_t *size)
{
    uint64_t entry = index < log->max_records ? log->header->entries[index] : 0;
    uint64_t offset = (entry >> 32) - 1;
    *size = (uint32_t)entry;
    if (offset % ALIGNMENT || offset > log->max_bytes || *size > log->max_bytes - offset)
        return NULL;
    return log->bytes + offset;
}

/* ---- Compaction ---- */

struct append_log_quota append_log_quota(const struct append_log *log)
{
    return (struct append_log_quota){log->max_records / 2, log->max_bytes / 2};
}

void append_log_keep(const struct append_log *log, size_t index, bool *is_kept,
                     struct append_log_quota *quota)
{
    size_t size = 0;
    if (is_kept[index] || !append_log_get(log, index, &size) || !quota->records ||
        padded(size) > quota->bytes)
        return;
    is_kept[index] = true;
    quota->records--;
    quota->bytes -= padded(size);
}

struct extent {
    size_t offset, size, index;
};

static int by_offset(const void *a, const void *b)
{
    const struct extent *x = a;
    const struct extent *y = b;
    return COMPARE(x->offset, y->offset);
}

/* Workers publish in another order than they reserve, so the records are moved in the order of
 * their offsets. Each then moves down, and over none that has yet to move. Returns their end. */
static size_t move_down(const struct append_log *log, bool *is_kept, size_t count)
{
    AUTO_FREE struct extent *extents = memory_zeroed(count, sizeof *extents);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        size_t size = 0;
        const char *record = is_kept[i] ? append_log_get(log, i, &size) : NULL;
        is_kept[i] = record;
        if (record)
            extents[kept++] = (struct extent){(size_t)(record - log->bytes), size, i};
    }
    qsort(extents, kept, sizeof *extents, by_offset);
    size_t end = 0;
    size_t old_end = 0;
    for (const struct extent *each = extents; each < extents + kept; each++) {
        is_kept[each->index] = each->offset >= old_end;
        if (!is_kept[each->index])
            continue;
        memmove(log->bytes + end, log->bytes + each->offset, each->size);
        log->header->entries[each->index] = entry_for(end, each->size);
        old_end = each->offset + padded(each->size);
        end += padded(each->size);
    }
    return MIN(end, log->max_bytes);
}

static void truncate_to(const struct append_log *log, size_t count, size_t end)
{
    struct append_log_header *header = log->header;
    shared_discard(log->bytes + end, log->max_bytes - end);
    shared_discard((void *)(header->entries + count),
                   (log->max_records - count) * sizeof *header->entries);
    header->bytes_reserved = end;
    header->records_reserved = count;
    header->count_hint = count;
}

size_t append_log_compact(const struct append_log *log, bool *is_kept, size_t count)
{
    size_t end = move_down(log, is_kept, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (is_kept[i])
            log->header->entries[kept++] = log->header->entries[i];
    truncate_to(log, kept, end);
    return kept;
}

void append_log_clear(const struct append_log *log)
{
    truncate_to(log, 0, 0);
}
