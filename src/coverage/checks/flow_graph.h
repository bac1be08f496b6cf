/* The control flow of an object's x86-64 code. Its nodes are only the instructions that count or
 * that transfer control, in the order of their addresses. A function that the unwind table does not
 * list, or that cannot be decoded, has none. */
#ifndef BEDIV_COVERAGE_CHECKS_FLOW_GRAPH_H
#define BEDIV_COVERAGE_CHECKS_FLOW_GRAPH_H

#include "coverage/checks/callees.h"
#include "shm/mapping.h"

/* An object's counters, and how its code counts. */
struct counted_code {
    struct object code; /* its segment is that of the code */
    const uint8_t *counters;
    size_t count;
    const uintptr_t *calls; /* if calls count, and not increments: each one's last byte, in order */
    bool is_pruned; /* the compiler gave no counter to a block that dominates its successors */
};

enum node_kind {
    NODE_EXIT, /* a return, or a jump to somewhere unknown */
    NODE_ENTRY,
    NODE_COUNTER,
    NODE_JUMP,
    NODE_BRANCH,
    NODE_CALL, /* a trap is a call of a handler */
};

/* Kinds of other instructions, by which some checks are known. */
enum {
    TRAIT_SHIFTS_RIGHT = 1,
    TRAIT_SETS_BOOLEAN = 2,
    TRAIT_TESTS_BOOLEAN = 4,
    TRAIT_LOADS_TRUE = 8,
    TRAIT_COMPARES_WIDTH = 16,     /* with the number of bits in an integer */
    TRAIT_COMPARES_SIGNATURE = 32, /* with the mark of a function whose type can be checked */
    TRAIT_TESTS_FALSE = 64, /* the node is a branch, and they end in a test of a constant false */
};

/* No node has the index 0, and this one stands for all code that is not in the graph. */
enum { NODE_OUTSIDE = 1 };

struct node {
    uint32_t at;      /* its offset in the code */
    uint32_t operand; /* a counter's index, or the offset of a jump's or a call's target */
    uint32_t next[2]; /* or 0; the second is where a branch jumps to, or a call's landing pad */
    uint8_t size;
    uint8_t kind, callee;
    uint8_t traits; /* of the instructions since the node before it */
    bool is_root;   /* control may come to it in a way that no edge shows */
    bool returns;   /* of an entry: its function may */
};

struct flow_graph {
    struct node *nodes;
    uint32_t count;
};

struct flow_graph flow_graph_build(struct shared *memory, const struct counted_code *counted,
                                   const struct callees *callees);

#endif
