/* Tells which of an object's calls go to a sanitizer's runtime. One that is linked statically is
 * known by its functions' addresses, and a shared one by the names in the object's relocations. So
 * neither needs a symbol table. */
#ifndef BEDIV_COVERAGE_CHECKS_CALLEES_H
#define BEDIV_COVERAGE_CHECKS_CALLEES_H

#include "coverage/object.h"

enum callee {
    CALLEE_OTHER,
    CALLEE_NO_RETURN, /* of the C and C++ libraries, such as abort */
    CALLEE_CALLBACK,  /* instrumentation, which returns and never throws */
    CALLEE_REPORT,    /* of a check that is added after the counters, as AddressSanitizer's are */
    /* The rest are UndefinedBehaviorSanitizer's handlers. */
    CALLEE_HANDLER,
    CALLEE_SHIFT_HANDLER,
    CALLEE_VPTR_HANDLER,
};

struct callees {
    uintptr_t start, end;       /* of the object's code */
    struct known_callee *known; /* in the order of their addresses */
    size_t count;
    bool has_handlers;
};

/* The object's segment is that of its code. */
struct callees callees_of(const struct object *code);
void callees_free(struct callees *callees);

/* What a direct call reaches, perhaps through the procedure linkage table. */
enum callee callees_at(const struct callees *callees, uintptr_t target);

/* What a call through an entry of the global offset table reaches. */
enum callee callees_through(const struct callees *callees, uintptr_t entry);

/* A quick search, which may take other bytes for a call but misses none. */
bool callees_may_call_handlers(const struct callees *callees);

/* Whether any loaded object may. It is true where the code cannot be read. */
bool callees_may_be_handlers_anywhere(void);

#endif
