#include "coverage/checks/flow_graph.h"

#include "coverage/checks/unwind_table.h"
#include "coverage/checks/x86.h"

#include <string.h>

/* clang marks a function whose type can be checked. Before version 17 the mark starts the function:
 * a jump over itself and four bytes of data. */
enum { OLD_SIGNATURE = 0x327606eb, OLD_SIGNATURE_SIZE = 8, SIGNATURE = (int32_t)0xc105cafe };

/* clang gives each kind of check a number, which its trap has as an operand. */
enum { SHIFT_TRAP = 20 };

enum { INDEX_GRANULE = 32 };
#define NOWHERE UINT32_MAX

struct builder {
    const struct counted_code *counted;
    const struct callees *callees;
    uintptr_t start;
    size_t size;
    struct flow_graph graph;
    uintptr_t *tables; /* each address that is named in a function with an indirect jump */
    size_t table_count;
    uint32_t *index; /* for each granule of the code, the first node that is not before it */
};

static uint32_t offset_of(const struct builder *builder, uintptr_t address)
{
    return address - builder->start < builder->size ? (uint32_t)(address - builder->start)
                                                    : NOWHERE;
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(*(const uintptr_t *)a, *(const uintptr_t *)b);
}

/* ---- Instructions ---- */

static uint8_t traits_of(const struct x86_instruction *instruction)
{
    enum { SHR = 5, CMP = 7 };
    int32_t number = instruction->immediate;
    if (number == OLD_SIGNATURE || number == SIGNATURE)
        return TRAIT_COMPARES_SIGNATURE;
    switch (instruction->opcode) {
    case 0xc1:
    case 0xd1:
    case 0xd3:
        return instruction->extension == SHR ? TRAIT_SHIFTS_RIGHT : 0;
    case X86_0F38 | 0xf7:
        return TRAIT_SHIFTS_RIGHT;
    case X86_0F | 0x90 ... X86_0F | 0x9f:
        return TRAIT_SETS_BOOLEAN;
    case 0x84:
    case 0xa8:
        return TRAIT_TESTS_BOOLEAN;
    case 0xb0 ... 0xb7:
        return number == 1 ? TRAIT_LOADS_TRUE : 0;
    case 0x80:
    case 0x83:
        return instruction->extension == CMP &&
                       (number == 31 || number == 32 || number == 63 || number == 64)
                   ? TRAIT_COMPARES_WIDTH
                   : 0;
    default:
        return 0;
    }
}

/* The address that a relative or absolute operand names. */
static uintptr_t address_in(const struct x86_instruction *instruction, uintptr_t end)
{
    return (uintptr_t)(intptr_t)instruction->displacement +
           (instruction->addressing == X86_RELATIVE ? end : 0);
}

static bool become(struct node *node, enum node_kind kind, uint32_t operand)
{
    node->kind = (uint8_t)kind;
    node->operand = operand;
    return true;
}

static bool become_call(struct node *node, enum callee callee, uint32_t target)
{
    node->callee = (uint8_t)callee;
    return callee != CALLEE_CALLBACK && become(node, NODE_CALL, target);
}

/* Without optimisation, clang makes `br i1 false` into XOR EAX, EAX; TEST AL, 1; JNE. */
static bool describe_branch(const struct builder *builder, struct node *node, unsigned opcode,
                            uintptr_t target)
{
    enum { NOT_EQUAL = 5 };
    static const uint8_t test[] = {0x31, 0xc0, 0xa8, 0x01};
    if (opcode % 16 == NOT_EQUAL && node->at >= sizeof test &&
        memcmp((const void *)(builder->start + node->at - sizeof test), test, sizeof test) == 0)
        node->traits |= TRAIT_TESTS_FALSE;
    return become(node, NODE_BRANCH, offset_of(builder, target));
}

static bool describe_call(const struct builder *builder, struct node *node, uintptr_t end,
                          uintptr_t target)
{
    const struct counted_code *counted = builder->counted;
    const uintptr_t *call = counted->calls ? bsearch(&(uintptr_t){end - 1}, counted->calls,
                                                     counted->count, sizeof end, by_value)
                                           : NULL;
    if (call)
        return become(node, NODE_COUNTER, (uint32_t)(call - counted->calls));
    return become_call(node, callees_at(builder->callees, target), offset_of(builder, target));
}

/* It may be a tail call of a handler. */
static bool describe_jump(const struct builder *builder, struct node *node, uintptr_t target)
{
    node->callee = (uint8_t)callees_at(builder->callees, target);
    return become(node, NODE_JUMP, offset_of(builder, target));
}

static bool describe_indirect(const struct builder *builder, struct node *node,
                              const struct x86_instruction *instruction, uintptr_t end)
{
    enum { CALL = 2, JUMP = 4 };
    enum callee callee = instruction->addressing == X86_RELATIVE
                             ? callees_through(builder->callees, address_in(instruction, end))
                             : CALLEE_OTHER;
    if (instruction->extension == JUMP) {
        node->callee = (uint8_t)callee;
        return become(node, NODE_JUMP, NOWHERE);
    }
    return instruction->extension == CALL && become_call(node, callee, NOWHERE);
}

/* Fills in a node, or returns false if the instruction makes none. */
static bool describe(const struct builder *builder, struct node *node,
                     const struct x86_instruction *instruction, uintptr_t end)
{
    uintptr_t target = end + (uintptr_t)(intptr_t)instruction->immediate;
    size_t counter = address_in(instruction, end) - (uintptr_t)builder->counted->counters;
    switch (instruction->opcode) {
    case 0x00: /* these add to a byte, or store one */
    case 0x80:
    case 0x88:
    case 0xfe:
        return instruction->addressing == X86_RELATIVE && counter < builder->counted->count &&
               become(node, NODE_COUNTER, (uint32_t)counter);
    case 0x70 ... 0x7f:
    case 0xe0 ... 0xe3:
    case X86_0F | 0x80 ... X86_0F | 0x8f:
        return describe_branch(builder, node, instruction->opcode, target);
    case 0xe8:
        return describe_call(builder, node, end, target);
    case 0xe9:
    case 0xeb:
        return describe_jump(builder, node, target);
    case 0xff:
        return describe_indirect(builder, node, instruction, end);
    case X86_0F | 0xb9: /* UD1 */
        return become_call(
            node, instruction->displacement == SHIFT_TRAP ? CALLEE_SHIFT_HANDLER : CALLEE_HANDLER,
            NOWHERE);
    case X86_0F | 0x0b: /* UD2 */
        return become_call(node, CALLEE_NO_RETURN, NOWHERE);
    case 0xc2:
    case 0xc3:
        return become(node, NODE_EXIT, 0);
    default:
        return false;
    }
}

/* ---- Functions ---- */

static void add_node(struct builder *builder, struct node node)
{
    builder->graph.nodes[builder->graph.count++] = node;
}

static bool decode(struct builder *builder, uintptr_t at, uintptr_t end)
{
    enum { LEA = 0x8d };
    uint8_t traits = 0;
    for (struct x86_instruction instruction; at < end; at += instruction.size) {
        if (!x86_decode((const uint8_t *)at, end - at, &instruction))
            return false;
        struct node node = {offset_of(builder, at), .size = (uint8_t)instruction.size,
                            .traits = traits};
        traits |= traits_of(&instruction);
        if (describe(builder, &node, &instruction, at + instruction.size)) {
            add_node(builder, node);
            traits = 0;
        }
        if (instruction.addressing == X86_ABSOLUTE ||
            (instruction.addressing == X86_RELATIVE && instruction.opcode == LEA))
            builder->tables[builder->table_count++] =
                address_in(&instruction, at + instruction.size);
    }
    return true;
}

static bool jumps_indirectly(const struct node *node, const struct node *end)
{
    for (; node < end; node++)
        if (node->kind == NODE_JUMP && node->operand == NOWHERE)
            return true;
    return false;
}

static bool may_return(const struct node *entry, const struct node *end, uint32_t size)
{
    for (const struct node *node = entry; node < end; node++) {
        bool jumps = node->kind == NODE_JUMP || node->kind == NODE_BRANCH;
        if (node->kind == NODE_EXIT || (jumps && node->operand - entry->at >= size))
            return true;
    }
    return end[-1].kind != NODE_CALL && end[-1].kind != NODE_JUMP;
}

/* Until the nodes are linked, a call's second edge holds its pad's offset. */
static void note_landing_pads(const struct builder *builder, struct unwind_function function,
                              struct node *node, const struct node *end)
{
    for (struct call_site site; unwind_table_take_call_site(&function, &site);)
        for (; node < end && builder->start + node->at < site.end; node++)
            if (node->kind == NODE_CALL && builder->start + node->at >= site.start &&
                site.landing_pad)
                node->next[1] = offset_of(builder, site.landing_pad);
}

static size_t signature_size(struct unwind_function function)
{
    bool has_one = function.end - function.start >= OLD_SIGNATURE_SIZE &&
                   memcmp((const void *)function.start, &(int32_t){OLD_SIGNATURE}, 4) == 0;
    return has_one ? OLD_SIGNATURE_SIZE : 0;
}

/* A last node keeps control from running on into the next function. */
static void add_function(struct builder *builder, struct unwind_function function)
{
    struct builder before = *builder;
    struct node *entry = builder->graph.nodes + builder->graph.count;
    add_node(builder, (struct node){offset_of(builder, function.start), .kind = NODE_ENTRY,
                                    .is_root = true});
    if (!decode(builder, function.start + signature_size(function), function.end)) {
        *builder = before;
        return;
    }
    const struct node *end = builder->graph.nodes + builder->graph.count;
    entry->returns = may_return(entry, end, (uint32_t)(function.end - function.start));
    note_landing_pads(builder, function, entry, end);
    if (!jumps_indirectly(entry, end))
        builder->table_count = before.table_count;
    add_node(builder, (struct node){offset_of(builder, function.end - 1), .kind = NODE_EXIT});
}

static void add_functions(struct builder *builder, const struct unwind_table *table)
{
    uintptr_t last_end = builder->start;
    for (size_t i = 0; i < table->count; i++) {
        struct unwind_function function = unwind_table_function(table, i);
        if (last_end <= function.start && function.start < function.end &&
            function.end <= builder->start + builder->size) {
            add_function(builder, function);
            last_end = function.end;
        }
    }
}

/* ---- Edges ---- */

static void make_index(struct builder *builder)
{
    uint32_t node = NODE_OUTSIDE + 1;
    for (size_t granule = 0; granule <= builder->size / INDEX_GRANULE; granule++) {
        while (node < builder->graph.count &&
               builder->graph.nodes[node].at < granule * INDEX_GRANULE)
            node++;
        builder->index[granule] = node;
    }
}

/* The first node that control meets from an offset on. */
static uint32_t node_from(const struct builder *builder, uint32_t offset)
{
    const struct flow_graph *graph = &builder->graph;
    uint32_t node = offset == NOWHERE ? graph->count : builder->index[offset / INDEX_GRANULE];
    while (node < graph->count && graph->nodes[node].at < offset)
        node++;
    bool is_between_functions = node == graph->count || (graph->nodes[node].kind == NODE_ENTRY &&
                                                         graph->nodes[node].at != offset);
    return is_between_functions ? NODE_OUTSIDE : node;
}

/* What follows a call that never returns is some unrelated block. */
static bool call_returns(const struct builder *builder, const struct node *call)
{
    const struct node *callee = &builder->graph.nodes[node_from(builder, call->operand)];
    if (call->callee != CALLEE_OTHER)
        return call->callee != CALLEE_NO_RETURN;
    return callee->kind != NODE_ENTRY || callee->returns;
}

static void link_node(const struct builder *builder, uint32_t index)
{
    struct node *node = &builder->graph.nodes[index];
    node->next[0] = node->kind == NODE_EXIT ? 0 : index + 1;
    if (node->kind == NODE_JUMP)
        node->next[0] = node->callee ? NODE_OUTSIDE : node_from(builder, node->operand);
    if (node->kind == NODE_BRANCH)
        node->next[1] = node_from(builder, node->operand);
    if (node->kind == NODE_CALL && node->next[1])
        node->next[1] = node_from(builder, node->next[1]);
    if (node->kind == NODE_CALL && !call_returns(builder, node) &&
        !(node[1].traits & TRAIT_TESTS_FALSE))
        node->next[0] = NODE_OUTSIDE;
}

/* ---- The targets of indirect jumps ---- */

static bool mark_root(const struct builder *builder, uintptr_t address)
{
    uint32_t offset = offset_of(builder, address);
    builder->graph.nodes[node_from(builder, offset)].is_root = true;
    return offset != NOWHERE;
}

/* A jump table holds addresses, or distances from its start. Its length is not known, so it is read
 * for as long as it points into the code. A root too many only keeps a counter. */
__attribute__((no_sanitize("address", "alignment"))) static void
mark_table(const struct builder *builder, uintptr_t table, uintptr_t end)
{
    for (uintptr_t at = table; at + sizeof(int32_t) <= end; at += sizeof(int32_t))
        if (!mark_root(builder, table + (uintptr_t)(intptr_t)((const int32_t *)at)[0]))
            break;
    for (uintptr_t at = table; at + sizeof at <= end; at += sizeof at)
        if (!mark_root(builder, *(const uintptr_t *)at))
            break;
}

static void mark_indirect_targets(struct builder *builder)
{
    qsort(builder->tables, builder->table_count, sizeof *builder->tables, by_value);
    for (size_t i = 0; i < builder->table_count; i++) {
        uintptr_t table = builder->tables[i];
        uintptr_t next = i + 1 < builder->table_count ? builder->tables[i + 1] : UINTPTR_MAX;
        uintptr_t end = object_segment_end(&builder->counted->code, table);
        mark_root(builder, table); /* it may be a label */
        if (end)
            mark_table(builder, table, MIN(next, end));
    }
}

struct flow_graph flow_graph_build(struct shared *memory, const struct counted_code *counted,
                                   const struct callees *callees)
{
    struct unwind_table table = unwind_table_of(&counted->code);
    size_t size = counted->code.end - counted->code.start;
    size_t most_nodes = NODE_OUTSIDE + 1 + size + 2 * table.count;
    struct builder builder = {counted, callees, counted->code.start, size};
    builder.graph.nodes = private_alloc(memory, most_nodes * sizeof(struct node));
    builder.graph.count = NODE_OUTSIDE + 1;
    builder.tables = private_alloc(memory, size / 4 * sizeof *builder.tables);
    builder.index = private_alloc(memory, (size / INDEX_GRANULE + 1) * sizeof *builder.index);
    add_functions(&builder, &table);
    make_index(&builder);
    for (uint32_t i = NODE_OUTSIDE + 1; i < builder.graph.count; i++)
        link_node(&builder, i);
    mark_indirect_targets(&builder);
    return builder.graph;
}
