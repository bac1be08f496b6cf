/* Anonymous mappings that the supervisor shares with the workers that it forks, so what they hold
 * outlives any worker. Each lies between two guard pages. It starts as zeros and costs nothing
 * until it is touched, so it is sized for the limit and never moves. */
#ifndef BEDIV_SHM_MAPPING_H
#define BEDIV_SHM_MAPPING_H

#include "base/memory.h"
#include "shm/capacity.h"

/* Owns some mappings, which are freed together. The zero value has none. */
struct shared {
    struct mapping *mappings;
    size_t count;
    _Atomic uint64_t *drops;     /* for each store, what did not fit; NULL until one is made */
    size_t store_size;           /* of each store of cases that is made here; 0 for the default */
    struct safepoint *safepoint; /* see safepoint_of */
};

void *shared_alloc(struct shared *shared, size_t size);

/* The same, but each process's writes stay its own: scratch space that needs no malloc. */
void *private_alloc(struct shared *shared, size_t size);

/* The same as shared_alloc, in a file that another program can be given. */
void *shared_alloc_file(struct shared *shared, size_t size, int *fd);

/* Zeroes a part of a mapping from shared_alloc, and gives its whole pages back to the system. */
void shared_discard(void *start, size_t size);

/* The counter that a store adds to when it is full. */
_Atomic uint64_t *shared_drop_counter(struct shared *shared, enum store store);

void shared_free(struct shared *shared);

#endif
