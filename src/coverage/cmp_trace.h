/* What a comparison's site calls while it is on. It finds the comparison at its return address,
 * decodes it, and logs its operands.
 *
 * The subject does not expect the call, so only the flags may change. The general registers are
 * saved. The others are not, and so this file and those that it calls are built to use none. */
#ifndef BEDIV_COVERAGE_CMP_TRACE_H
#define BEDIV_COVERAGE_CMP_TRACE_H

void cmp_trace(void);

#endif
