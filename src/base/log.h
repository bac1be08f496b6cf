/* An append-only list of records in shared memory, for any number of workers. A record becomes
 * visible through one final store, so a worker that dies while adding one only wastes its room. */
#ifndef BEDIV_LOG_H
#define BEDIV_LOG_H

#include "base/memory.h"

/* The handle is private to each process, so the bounds in it can be trusted. */
struct log {
    struct log_header *header;
    char *bytes;
    size_t max_records, max_bytes;
};

/* `max_bytes` is below 4 GiB. */
struct log log_create(struct shared *shared, size_t max_records, size_t max_bytes);

/* Zeroed room for a record, aligned to 16 bytes, or NULL if the log is full. */
void *log_reserve(const struct log *log, size_t size);

/* Returns its index. */
size_t log_publish(const struct log *log, const void *record, size_t size);

size_t log_count(const struct log *log);

/* A record and its size. It lies inside the log, whatever a worker has done to the memory; NULL
 * means that it does not. */
void *log_get(const struct log *log, size_t index, size_t *size);

#endif
