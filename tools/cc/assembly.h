/* Rewrites gcc's x86-64 assembly, so that each call of its coverage callback becomes an increment
 * of a counter of its own. A call already clobbers the flags, so the swap is safe anywhere. */
#ifndef BEDIV_CC_ASSEMBLY_H
#define BEDIV_CC_ASSEMBLY_H

#include "base/view.h"

/* The zero value is at the start of a file. */
struct assembly {
    size_t counters;
    bool is_intel;
};

/* Appends a line, or what stands for it. The line has its newline, if it had one. */
void assembly_rewrite(struct assembly *assembly, struct view line, struct text *out);

#endif
