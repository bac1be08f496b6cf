#include "flow/transfers.h"

#include "coverage/checks/unwind_table.h"
#include "coverage/checks/x86.h"

enum { REGISTERS = 16, NO_REGISTER = REGISTERS, CALL_SIZE = 5 };

/* Position-independent code loads a table's address into a register, perhaps long before, and an
 * entry from there just before the jump. Other code names the table in the jump itself. */
struct table_use {
    uint32_t at, table, function;
    unsigned base;
    bool is_paired;
};

struct decoder {
    const struct image *image;
    struct transfers found;
    struct table_use *loads, *jumps;
    size_t load_count, jump_count;

    uint32_t function;
    size_t first_load; /* of that */
    unsigned last_base;
    uint32_t last_absolute;
};

static uint8_t *mark_at(const struct transfers *found, uint32_t address)
{
    static uint8_t nowhere;
    nowhere = 0;
    return address >= found->start && address <= found->end ? &found->marks[address - found->start]
                                                            : &nowhere;
}

/* ---- Instructions ---- */

static void note_address(struct decoder *self, const uint8_t *bytes, uint32_t at,
                         const struct x86_instruction *instruction)
{
    enum {
        LEA = 0x8d,
        MOVSXD = 0x63,
        REX = 0x40,
        REX_R = 4,
        REX_B = 1,
        SCALE_OF_4 = 2,
        HAS_SIB = 4
    };
    unsigned rex = (*bytes & 0xf0) == REX ? *bytes : 0;
    if (instruction->opcode == LEA && instruction->addressing == X86_RELATIVE)
        APPEND(self->loads, self->load_count,
               (struct table_use){at, at + instruction->size + (uint32_t)instruction->displacement,
                                  self->function, instruction->extension + (rex & REX_R ? 8 : 0)});
    else if (instruction->opcode == MOVSXD && rex && instruction->size > 3 &&
             bytes[2] % 8 == HAS_SIB && bytes[3] >> 6 == SCALE_OF_4)
        self->last_base = bytes[3] % 8U + (rex & REX_B ? 8 : 0);
    else if (instruction->addressing == X86_ABSOLUTE)
        self->last_absolute = (uint32_t)instruction->displacement;
}

/* Without optimisation, gcc loads the entry in steps, just after the table's address. */
static void note_indirect_jump(struct decoder *self, uint32_t at)
{
    struct table_use jump = {at, self->last_absolute, self->function, self->last_base};
    for (size_t i = self->load_count; i-- > self->first_load && !jump.table;) {
        struct table_use *load = &self->loads[i];
        if (load->base == jump.base || jump.base == NO_REGISTER) {
            jump.table = load->table;
            jump.base = load->base;
            load->is_paired = true;
        }
    }
    APPEND(self->jumps, self->jump_count, jump);
}

static void end_block(struct decoder *self, uint32_t at, uint32_t end, bool stops)
{
    *mark_at(&self->found, at) |= stops ? MARK_STOP : 0;
    *mark_at(&self->found, end) |= MARK_BLOCK;
    self->last_base = NO_REGISTER;
    self->last_absolute = 0;
}

static void note_transfer(struct decoder *self, uint32_t at,
                          const struct x86_instruction *instruction)
{
    enum { JUMP = 4 };
    uint32_t end = at + instruction->size;
    uint32_t target = end + (uint32_t)instruction->immediate;
    switch (instruction->opcode) {
    case 0x70 ... 0x7f:
    case 0xe0 ... 0xe3:
    case X86_0F | 0x80 ... X86_0F | 0x8f:
    case 0xe9:
    case 0xeb:
        edge_list_add(&self->found.jumps, at, target);
        end_block(self, at, end, instruction->opcode == 0xe9 || instruction->opcode == 0xeb);
        break;
    case 0xe8:
        edge_list_add(&self->found.calls, at, target);
        break;
    case 0xff:
        if (instruction->extension == JUMP) {
            note_indirect_jump(self, at);
            end_block(self, at, end, true);
        }
        break;
    case 0xc2:
    case 0xc3:
        *mark_at(&self->found, self->function) |= MARK_RETURNING;
        end_block(self, at, end, true);
        break;
    case X86_0F | 0x0b: /* UD2 and UD1 */
    case X86_0F | 0xb9:
        *mark_at(&self->found, at) |= MARK_DEAD_END;
        end_block(self, at, end, true);
        break;
    default:
        break;
    }
}

/* clang before 17 may start a function with a jump over four bytes of data. */
static void decode(struct decoder *self, uint32_t start, uint32_t end)
{
    enum { SIGNATURE_SIZE = 8 };
    const uint8_t *code = (const uint8_t *)self->image->object.bias;
    size_t first_jump = self->found.jumps.count;
    size_t first_indirect = self->jump_count;
    self->function = start;
    self->first_load = self->load_count;
    end_block(self, start, start, false);
    *mark_at(&self->found, start) |= MARK_FUNCTION | MARK_INSTRUCTION;
    bool is_signed = end - start > SIGNATURE_SIZE && memcmp(code + start, "\xeb\x06v2", 4) == 0;
    uint32_t at = start + (is_signed ? SIGNATURE_SIZE : 0);
    for (struct x86_instruction instruction;
         at < end && x86_decode(code + at, end - at, &instruction); at += instruction.size) {
        *mark_at(&self->found, at) |= MARK_INSTRUCTION;
        note_address(self, code + at, at, &instruction);
        note_transfer(self, at, &instruction);
    }
    *mark_at(&self->found, MAX(at, start + 1)) |= MARK_FUNCTION_END;
    bool leaves = at < end || self->jump_count > first_indirect;
    for (size_t i = first_jump; i < self->found.jumps.count; i++)
        leaves |= self->found.jumps.items[i].to - start >= end - start;
    *mark_at(&self->found, start) |= leaves ? MARK_RETURNING : 0;
}

/* ---- Jump tables ---- */

static int by_value(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

static size_t count_below(const uint32_t *sorted, size_t count, uint32_t value)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (sorted[middle] < value)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* Its length is not known. It ends before the next address that any code names, or at an entry
 * that leads to no instruction. */
static void follow_table(struct decoder *self, uint32_t at, uint32_t table, const uint32_t *named,
                         size_t named_count)
{
    const struct object *object = &self->image->object;
    uintptr_t segment_end = object_segment_end(object, object->bias + table);
    size_t next = count_below(named, named_count, table + 1);
    uint64_t end = segment_end ? segment_end - object->bias : 0;
    end = next < named_count ? MIN(end, named[next]) : end;
    for (size_t size = sizeof(uint32_t); size <= sizeof(uint64_t); size *= 2) {
        for (uint64_t entry = table; entry + size <= end; entry += size) {
            uint64_t value = 0;
            memcpy(&value, (const char *)object->bias + entry, size);
            uint32_t target = (uint32_t)value + (size == sizeof(uint32_t) ? table : 0);
            if (value >> 32 || !(*mark_at(&self->found, target) & MARK_INSTRUCTION))
                break;
            edge_list_add(&self->found.jumps, at, target);
        }
    }
}

/* A table that no jump was paired with goes to all in its function that use its register. */
static void follow_tables(struct decoder *self)
{
    size_t count = self->load_count + self->jump_count;
    AUTO_FREE uint32_t *named = memory_zeroed(count, sizeof *named);
    for (size_t i = 0; i < count; i++)
        named[i] =
            (i < self->load_count ? self->loads[i] : self->jumps[i - self->load_count]).table;
    qsort(named, count, sizeof *named, by_value);
    for (size_t i = 0, first = 0; i < self->jump_count; i++) {
        const struct table_use *jump = &self->jumps[i];
        follow_table(self, jump->at, jump->table, named, count);
        while (first < self->load_count && self->loads[first].function < jump->function)
            first++;
        for (size_t n = first; n < self->load_count && self->loads[n].function == jump->function;
             n++)
            if (!self->loads[n].is_paired && self->loads[n].base == jump->base)
                follow_table(self, jump->at, self->loads[n].table, named, count);
    }
}

/* ---- All of it ---- */

/* A function that was not decoded, such as abort, never returns if a call of it ends another, or if
 * it has many calls and a jump leads to the instruction after each. A sanitizer's reports are so.
 */
static void find_endless_callees(struct transfers *found)
{
    enum { FEWEST_CALLS = 8 };
    AUTO_FREE uint8_t *votes = memory_zeroed(found->end - found->start + 1, 1);
    const struct edge *end = found->calls.items + found->calls.count;
    for (const struct edge *call = found->calls.items; call != end; call++) {
        uint8_t after = *mark_at(found, call->from + CALL_SIZE);
        if (call->to < found->start || call->to > found->end ||
            *mark_at(found, call->to) & MARK_FUNCTION)
            continue;
        uint8_t *count = &votes[call->to - found->start];
        *count =
            after & MARK_BLOCK && *count < UINT8_MAX ? MIN(*count + 1, FEWEST_CALLS) : UINT8_MAX;
        *mark_at(found, call->to) |= after & MARK_FUNCTION_END ? MARK_ENDLESS : 0;
    }
    for (uint32_t at = found->start; at <= found->end; at++)
        *mark_at(found, at) |= votes[at - found->start] == FEWEST_CALLS ? MARK_ENDLESS : 0;
}

static void mark_block(struct transfers *found, uint32_t address)
{
    uint8_t *mark = mark_at(found, address);
    *mark |= *mark & MARK_INSTRUCTION ? MARK_BLOCK : 0;
}

/* What follows a call that never returns is some unrelated block. */
static void mark_targets(struct transfers *found, const uint32_t *places, size_t count)
{
    for (size_t i = 0; i < found->jumps.count; i++)
        mark_block(found, found->jumps.items[i].to);
    find_endless_callees(found);
    for (size_t i = 0; i < count; i++)
        mark_block(found, places[i]);
    for (size_t i = 0; i < found->calls.count; i++) {
        struct edge call = found->calls.items[i];
        uint8_t callee = *mark_at(found, call.to);
        if (callee & MARK_ENDLESS || (callee & (MARK_FUNCTION | MARK_RETURNING)) == MARK_FUNCTION) {
            *mark_at(found, call.from) |= MARK_STOP | MARK_DEAD_END;
            *mark_at(found, call.from + CALL_SIZE) |= MARK_BLOCK;
        }
    }
}

struct transfers transfers_find(const struct image *image, const uint32_t *counters, size_t count)
{
    AUTO_FREE uint32_t *places = memory_copy(counters, count * sizeof *places);
    qsort(places, count, sizeof *places, by_value);
    const struct object *object = &image->object;
    struct decoder self = {
        image, {(uint32_t)(object->start - object->bias), (uint32_t)(object->end - object->bias)}};
    self.found.marks = memory_zeroed(object->end - object->start + 1, 1);
    struct unwind_table table = unwind_table_of(object);
    uintptr_t last_end = object->start;
    for (size_t i = 0; i < table.count; i++) {
        struct unwind_function function = unwind_table_function(&table, i);
        uint32_t start = (uint32_t)(function.start - object->bias);
        uint32_t end = (uint32_t)(function.end - object->bias);
        if (function.start < last_end || function.end > object->end || start >= end ||
            count_below(places, count, start) == count_below(places, count, end))
            continue;
        decode(&self, start, end);
        last_end = function.end;
    }
    follow_tables(&self);
    mark_targets(&self.found, places, count);
    for (const struct table_use *load = self.loads; load < self.loads + self.load_count; load++)
        if (*mark_at(&self.found, load->table) & MARK_FUNCTION && load->table != load->function)
            edge_list_add(&self.found.calls, load->at, load->table);
    free(self.loads);
    free(self.jumps);
    return self.found;
}

void transfers_free(struct transfers *transfers)
{
    free(transfers->marks);
    free(transfers->jumps.items);
    free(transfers->calls.items);
}
