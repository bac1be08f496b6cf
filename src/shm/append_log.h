/* An append-only list of records in shared memory, for any number of workers. A record becomes
 * visible through one final store, so a worker that dies while adding one only wastes its room. */
#ifndef BEDIV_SHM_APPEND_LOG_H
#define BEDIV_SHM_APPEND_LOG_H

#include "shm/mapping.h"

/* The handle is private to each process, so the bounds in it can be trusted. */
struct append_log {
    struct append_log_header *header;
    char *bytes;
    size_t max_records, max_bytes;
    _Atomic uint64_t *drops;
};

/* `max_bytes` is below 4 GiB. */
struct append_log append_log_create(struct shared *shared, enum store store, size_t max_records,
                                    size_t max_bytes);

/* Zeroed room for a record, aligned to 16 bytes, or NULL if the log is full, which is counted. */
void *append_log_reserve(const struct append_log *log, size_t size);

/* Returns its index. */
size_t append_log_publish(const struct append_log *log, const void *record, size_t size);

size_t append_log_count(const struct append_log *log);

/* A record and its size. It lies inside the log, whatever a worker has done to the memory; NULL
 * means that it does not. */
void *append_log_get(const struct append_log *log, size_t index, size_t *size);

#endif
