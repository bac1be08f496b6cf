/* Follows what the registers hold through straight code in AT&T's syntax, far enough to see that
 * two comparisons test one value. It misses some writes, which can only make a logged constant
 * useless. */
#ifndef BEDIV_CC_ASSEMBLY_VALUES_H
#define BEDIV_CC_ASSEMBLY_VALUES_H

#include "statements.h"

enum { REGISTER_COUNT = 16, VALUE_CONSTANT = 0 };

/* Some unknown number plus an offset. */
struct value {
    uint64_t unknown; /* identifies it, or is VALUE_CONSTANT */
    uint64_t offset;
};

struct values {
    struct value registers[REGISTER_COUNT];
    uint64_t memory; /* changes when an operand in memory may have */
};

struct operands {
    struct view source, destination; /* a single operand is the destination */
};

struct operands values_operands(const struct statement *instruction);

/* Whether the operation is this one, with or without a suffix for its size. */
bool values_is_operation(const struct statement *instruction, const char *name);

/* Each is unknown, and differs from all that came before this statement. */
struct values values_unknown(const struct statement *statement);

struct value values_of(const struct values *values, struct view operand);
void values_apply(struct values *values, const struct statement *statement);

#endif
