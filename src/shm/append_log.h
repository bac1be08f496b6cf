/* An append-only list of records in shared memory, for any number of workers. A record becomes
 * visible through one final store, so a worker that dies while adding one only wastes its room.
 * While no worker uses a log, the supervisor can compact it. */
#ifndef BEDIV_SHM_APPEND_LOG_H
#define BEDIV_SHM_APPEND_LOG_H

#include "shm/mapping.h"

/* The handle is private to each process, so the bounds in it can be trusted. */
struct append_log {
    struct append_log_header *header;
    char *bytes;
    size_t max_records, max_bytes;
    _Atomic uint64_t *drops;
    const struct safepoint *safepoint; /* NULL unless the log is compacted when it fills */
};

/* `max_bytes` is below 4 GiB. */
struct append_log append_log_create(struct shared *shared, enum store store, size_t max_records,
                                    size_t max_bytes);

/* A store of cases, of the size that the user chose. */
struct append_log append_log_create_store(struct shared *shared, enum store store);

/* Zeroed room for a record, aligned to 16 bytes, or NULL if there is none, which is counted.
 *
 * A log that is compacted refuses in that way only a record of over half its size. When it is full,
 * a worker waits here at the safepoint, so it must hold no record of any such log. The supervisor
 * gets NULL, which is not counted, and may try again later. */
void *append_log_reserve(const struct append_log *log, size_t size);

/* Returns its index. */
size_t append_log_publish(const struct append_log *log, const void *record, size_t size);

size_t append_log_count(const struct append_log *log);

/* A record and its size. It lies inside the log, whatever a worker has done to the memory; NULL
 * means that it does not. */
void *append_log_get(const struct append_log *log, size_t index, size_t *size);

/* The share that is in use, of its bytes or of its records. */
double append_log_load(const struct append_log *log);

/* Whether it has had no room for a record since it was last compacted. */
static inline bool append_log_is_full(const struct append_log *log)
{
    return append_log_load(log) > 1;
}

/* ---- Compaction ---- */

/* What a compaction may still keep. It starts as half of the log, so any record fits afterwards. */
struct append_log_quota {
    size_t records, bytes;
};

struct append_log_quota append_log_quota(const struct append_log *log);

/* Marks a record in `is_kept` and takes it from the quota, unless it is marked or does not fit. */
void append_log_keep(const struct append_log *log, size_t index, bool *is_kept,
                     struct append_log_quota *quota);

/* Drops all but those of the first `count` records that are marked, and gives the memory back. They
 * keep their order, and are numbered from 0. One that has been written over is dropped too, and
 * loses its mark. Returns how many are left. */
size_t append_log_compact(const struct append_log *log, bool *is_kept, size_t count);
void append_log_clear(const struct append_log *log);

#endif
