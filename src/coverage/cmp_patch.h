/* Switches the tracing of comparisons on and off, as few runs need their operands. On x86-64 a site
 * or a call of a compiler's callback becomes a harmless instruction of the same length, and a call
 * again when a worker wants it. That changes one byte, so another thread never sees half an
 * instruction. */
#ifndef BEDIV_COVERAGE_CMP_PATCH_H
#define BEDIV_COVERAGE_CMP_PATCH_H

#include "coverage/hooks/hooks.h"

enum { CMP_WATCH_SITES = 8 };
struct cmp_watch {
    size_t count;
    uint32_t sites[CMP_WATCH_SITES]; /* as cmp_patch_place_of gives them */
};

/* Its index, or the count if it is not there. */
static inline size_t cmp_watch_find(const struct cmp_watch *watch, uint32_t site)
{
    size_t i = 0;
    while (i < MIN(watch->count, CMP_WATCH_SITES) && watch->sites[i] != site)
        i++;
    return i;
}

/* Unless it is there, or there is no room. */
static inline void cmp_watch_add(struct cmp_watch *watch, uint32_t site)
{
    if (cmp_watch_find(watch, site) == watch->count && watch->count < CMP_WATCH_SITES)
        watch->sites[watch->count++] = site;
}

/* For the hooks. */
comparisons_adder cmp_patch_add;
sites_adder cmp_patch_add_sites;

/* Sends comparisons to a listener, or switches the calls off if it is NULL. Only a worker may call
 * this, as a build with no build ID is identified by a hash of its code. */
void cmp_patch_switch(const struct cmp_listener *new_listener);

/* The same for a few sites alone. Returns whether any had to be switched. */
bool cmp_patch_switch_some(const struct cmp_listener *new_listener, const struct cmp_watch *watch);

/* Whether there are sites, and the system forbids changing code. They then stay off. Calls of the
 * callbacks would stay, and return at once. */
bool cmp_patch_is_refused(void);

/* For a fork server, before its first switch. Changed code would be the process's own memory, which
 * each fork must copy the tables of, and each run that logs would copy whole. So both versions are
 * put into a file, and to switch is to map the other. A run closes that file before it begins. */
void cmp_patch_make_copies(void);
void cmp_patch_close_copies(void);

/* Does the same again, for objects that have been loaded since. */
void cmp_patch_refresh(void);

/* How many calls there are to switch one by one. */
size_t cmp_patch_count(void);

/* Whether the calls that are switched go to this address. */
bool cmp_patch_is_callback(uintptr_t address);

/* Whether a site is in an object that has hooks of its own. */
bool cmp_patch_has_site(uintptr_t site);

/* A site's place in its object, which is the same in each process. */
uint32_t cmp_patch_place_of(uintptr_t site);

#endif
