/* Rewrites a compiler's x86-64 assembly, to instrument it more cheaply than the compiler can.
 *
 * gcc can only call a function in each basic block, which is much slower than clang's increment of
 * a byte. So each such call is replaced by an increment of a counter of its own, or by nothing if
 * other counters imply it. The compiler has already assumed that the call clobbers the flags, and
 * an increment changes nothing else, so the swap is safe anywhere. The counters go into one
 * section, which the linker joins into one array for each program or shared object.
 *
 * Both compilers trace a comparison by a call, which costs its arguments and the registers that it
 * may clobber even while it is switched off. So the compiler is not asked to, and each comparison
 * gets a site as coverage/hooks/hooks.h describes. The code must have no red zone.
 *
 * In trap mode gcc ends a failed check of UndefinedBehaviorSanitizer with UD2, as it does any other
 * trap. Those become clang's UD1, by which the engine knows a check. Both raise SIGILL. */
#ifndef BEDIV_CC_ASSEMBLY_REWRITE_H
#define BEDIV_CC_ASSEMBLY_REWRITE_H

#include "base/view.h"

struct rewriting {
    bool adds_sites;
    bool checks_trap; /* under gcc */
};

void assembly_rewrite(struct view text, struct rewriting rewriting, struct text *out);

#endif
