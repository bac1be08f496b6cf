#include "blocks.h"

#include <string.h>

enum { LONGEST_FAILURE = 8 }; /* in blocks, from a check to the call that reports it */

struct label {
    struct view name;
    uint32_t block;
};

struct builder {
    struct blocks blocks;
    struct label *labels; /* in order of their names */
    size_t label_count;
    bool checks_trap;
};

static int by_name(const void *a, const void *b)
{
    struct view one = ((const struct label *)a)->name;
    struct view other = ((const struct label *)b)->name;
    return one.size != other.size ? COMPARE(one.size, other.size)
                                  : memcmp(one.data, other.data, one.size);
}

static uint32_t block_named(const struct builder *self, struct view name)
{
    struct label key = {name};
    const struct label *found =
        self->labels ? bsearch(&key, self->labels, self->label_count, sizeof key, by_name) : NULL;
    return found ? found->block : BLOCK_OUTSIDE;
}

static bool ends_block(const struct statement *statement)
{
    return statement->kind == STATEMENT_JUMP || statement->kind == STATEMENT_BRANCH ||
           statement->kind == STATEMENT_STOP ||
           (statement->kind == STATEMENT_COUNTER && view_starts_with(statement->operation, "jmp"));
}

static void split(struct builder *self)
{
    struct blocks *blocks = &self->blocks;
    const struct statement *statements = blocks->statements.items;
    size_t function = 0;
    APPEND(blocks->items, blocks->count, (struct block){0});
    for (size_t i = 0; i < blocks->statements.count; i++) {
        enum statement_kind kind = statements[i].kind;
        function = kind == STATEMENT_FUNCTION ? i : function;
        if (!i || kind == STATEMENT_FUNCTION || kind == STATEMENT_LABEL ||
            kind == STATEMENT_COUNTER || ends_block(&statements[i - 1]))
            APPEND(blocks->items, blocks->count, (struct block){i, i, function});
        blocks->items[blocks->count - 1].end++;
        if (kind == STATEMENT_LABEL)
            APPEND(self->labels, self->label_count,
                   (struct label){statements[i].operands, (uint32_t)blocks->count - 1});
    }
    if (self->labels)
        qsort(self->labels, self->label_count, sizeof *self->labels, by_name);
}

static const struct statement *last_of(const struct builder *self, uint32_t block)
{
    return &self->blocks.statements.items[self->blocks.items[block].end - 1];
}

static uint32_t block_after(const struct builder *self, uint32_t index)
{
    const struct block *next = &self->blocks.items[index + 1];
    return index + 1 < self->blocks.count && next->first != next->function ? index + 1
                                                                           : BLOCK_OUTSIDE;
}

static bool calls_one_of(const struct statement *call, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (memmem(call->operands.data, call->operands.size, *prefixes, strlen(*prefixes)))
            return true;
    return false;
}

static bool reports_failure(const struct builder *self, const struct statement *statement)
{
    static const char *const reporters[] = {"__ubsan_handle_", "__asan_report_", "__msan_warning",
                                            "__stack_chk_fail", NULL};
    if (statement->kind == STATEMENT_CALL)
        return calls_one_of(statement, reporters);
    return view_starts_with(statement->operation, "ud1") ||
           (self->checks_trap && view_is(statement->operation, "ud2"));
}

static bool may_leave(const struct statement *statement)
{
    static const char *const runtimes[] = {"__asan_", "__tsan_", "__msan_", "__sanitizer_cov_",
                                           NULL};
    return statement->kind == STATEMENT_INLINE ||
           (statement->kind == STATEMENT_CALL && !calls_one_of(statement, runtimes));
}

/* Marks the way from one side of a branch to a report, if nothing else can happen on that side. */
static bool mark_if_failing(struct builder *self, uint32_t index, unsigned blocks_left)
{
    struct block *block = &self->blocks.items[index];
    if (index == BLOCK_OUTSIDE || !blocks_left)
        return false;
    for (size_t i = block->first; i < block->end; i++) {
        const struct statement *statement = &self->blocks.statements.items[i];
        if (reports_failure(self, statement))
            return block->is_failing = true;
        if (may_leave(statement))
            return false;
    }
    const struct statement *last = last_of(self, index);
    uint32_t next = last->kind == STATEMENT_JUMP ? block_named(self, last->operands)
                    : ends_block(last)           ? BLOCK_OUTSIDE
                                                 : block_after(self, index);
    block->is_failing |= mark_if_failing(self, next, blocks_left - 1);
    return block->is_failing;
}

static void find_checks(struct builder *self)
{
    for (uint32_t i = 1; i < self->blocks.count; i++) {
        const struct statement *last = last_of(self, i);
        self->blocks.items[i].ends_in_check =
            last->kind == STATEMENT_BRANCH &&
            (mark_if_failing(self, block_named(self, last->operands), LONGEST_FAILURE) ||
             mark_if_failing(self, block_after(self, i), LONGEST_FAILURE));
    }
}

static void add_edge(struct builder *self, uint32_t from, uint32_t to)
{
    struct block *blocks = self->blocks.items;
    struct neighbours *successors = &blocks[from].neighbours[FORWARD];
    struct neighbours *predecessors = &blocks[to].neighbours[BACKWARD];
    if (blocks[from].is_failing || blocks[to].is_failing || (!from && !to) ||
        (predecessors->count && predecessors->items[predecessors->count - 1] == from))
        return;
    APPEND(successors->items, successors->count, to);
    APPEND(predecessors->items, predecessors->count, from);
}

/* gcc puts a jump table straight after its jump, under a label. Returns the table's block. */
static uint32_t table_after(const struct builder *self, uint32_t index)
{
    uint32_t next = block_after(self, index);
    const struct block *table = &self->blocks.items[next];
    return last_of(self, index)->kind == STATEMENT_JUMP && next != BLOCK_OUTSIDE &&
                   !block_named(self, last_of(self, index)->operands) &&
                   last_of(self, next)->kind == STATEMENT_TABLE_ITEM &&
                   self->blocks.statements.items[table->first].kind == STATEMENT_LABEL
               ? next
               : BLOCK_OUTSIDE;
}

static void add_edges(struct builder *self, uint32_t index)
{
    const struct block *block = &self->blocks.items[index];
    const struct statement *last = last_of(self, index);
    bool is_table = index > 1 && table_after(self, index - 1);
    if (block->first == block->function)
        add_edge(self, BLOCK_OUTSIDE, index);
    for (size_t i = block->first; i < block->end; i++) {
        const struct statement *statement = &self->blocks.statements.items[i];
        if (statement->kind == STATEMENT_MENTION || statement->kind == STATEMENT_TABLE_ITEM)
            add_edge(self, is_table ? index - 1 : BLOCK_OUTSIDE,
                     block_named(self, statement->operands));
        else if (may_leave(statement))
            add_edge(self, index, BLOCK_OUTSIDE);
    }
    if (ends_block(last) && !table_after(self, index))
        add_edge(self, index, block_named(self, last->operands));
    if ((!ends_block(last) && !is_table) || last->kind == STATEMENT_BRANCH)
        add_edge(self, index, block_after(self, index));
}

struct blocks blocks_of(struct statements statements, bool checks_trap)
{
    struct builder self = {{statements}, .checks_trap = checks_trap};
    split(&self);
    find_checks(&self);
    for (uint32_t i = 1; i < self.blocks.count; i++)
        add_edges(&self, i);
    free(self.labels);
    return self.blocks;
}

void blocks_free(struct blocks *blocks)
{
    for (size_t i = 0; i < blocks->count; i++) {
        free(blocks->items[i].neighbours[BACKWARD].items);
        free(blocks->items[i].neighbours[FORWARD].items);
    }
    free(blocks->items);
}
