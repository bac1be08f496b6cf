/* Rewrites gcc's x86-64 assembly to have inline coverage counters.
 *
 * gcc can only call a function in each basic block, which is much slower than clang's increment of
 * a byte. So each such call is replaced by an increment of a counter of its own. The compiler has
 * already assumed that the call clobbers the flags, and an increment changes nothing else, so the
 * swap is safe anywhere. A tail call becomes an increment and a return. The counters go into one
 * section, which the linker joins into one array for each program or shared object.
 *
 * The constructors that a sanitizer adds to each file are not the subject's, and get no counter.
 *
 * In trap mode gcc ends a failed check of UndefinedBehaviorSanitizer with UD2, as it does any other
 * trap. Those become clang's UD1, by which the engine knows a check. Both raise SIGILL. */
#ifndef BEDIV_CC_ASSEMBLY_H
#define BEDIV_CC_ASSEMBLY_H

#include "base/view.h"

/* The zero value is at the start of a file. */
struct assembly {
    size_t counters;
    bool is_intel;
    bool checks_trap;
    bool is_in_sanitizer_function;
};

/* Appends a line to `out`, or its replacement. The line includes its newline, if it had one. */
void assembly_rewrite(struct assembly *assembly, struct view line, struct text *out);

#endif
