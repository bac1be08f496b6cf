/* The ELF objects that are loaded in this process. */
#ifndef BEDIV_COVERAGE_OBJECT_H
#define BEDIV_COVERAGE_OBJECT_H

#include "base/view.h"

#include <link.h>

struct object {
    const char *path; /* as it was loaded; empty for the program itself */
    uintptr_t bias;   /* an address, less this, is an address in the file */
    const ElfW(Phdr) * segments;
    size_t segment_count;
    uintptr_t start, end; /* of the segment that was asked about */
};

/* Finds the object that holds an address. It does not allocate, so a signal handler can call it. */
bool object_find(uintptr_t address, struct object *object);

/* The first segment of a type that has all the given flags, or NULL. */
const ElfW(Phdr) * object_segment(const struct object *object, uint32_t type, uint32_t flags);

/* The end of the object's readable segment that holds an address, or 0 if none does. */
uintptr_t object_segment_end(const struct object *object, uintptr_t address);

/* Keeps dlclose from taking an object that the engine points into. */
void object_pin(const struct object *object);

/* A hash of the object's build ID, or of its code if it has none. */
uint64_t object_identity(const struct object *object);

/* The same for an object's file, or 0 if that is missing, or neither ELF nor a listing. */
uint64_t object_identity_in(struct view file);
uint64_t object_identity_at(const char *path);

uint64_t object_program_identity(void);

#endif
