#include "shm/append_log.h"

#include <stdatomic.h>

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

void *append_log_reserve(const struct append_log *log, size_t size)
{
    if (size <= log->max_bytes && log->header->records_reserved++ < log->max_records) {
        size_t padded = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
        uint64_t offset = atomic_fetch_add(&log->header->bytes_reserved, padded);
        if (offset <= log->max_bytes - size)
            return log->bytes + offset;
    }
    ++*log->drops;
    return NULL;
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

size_t append_log_publish(const struct append_log *log, const void *record, size_t size)
{
    uint64_t entry = (uint64_t)((const char *)record - log->bytes + 1) << 32 | size;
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
