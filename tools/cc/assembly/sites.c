#include "sites.h"

#include "coverage/hooks/hooks.h"
#include "values.h"

#include <string.h>

enum {
    NO_SITE = INT32_MAX,
    MAX_LOOKAHEAD = 12, /* statements from a comparison to what uses its flags */
    MAX_TABLES = 64,    /* that are tried for one jump */
};

struct table {
    size_t first, count; /* of its statements */
};

/* What is known on the way to a block that has only one way to it. */
struct path {
    uint32_t block;
    struct values values;
    size_t site;      /* the last one, if no counter or call has come since */
    uint64_t unknown; /* that it tests */
};

struct finder {
    const struct blocks *blocks;
    const struct statement *statements;
    struct sites sites;
    struct table *tables;
    size_t table_count;
};

static bool contains(struct view text, const char *part)
{
    return memmem(text.data, text.size, part, strlen(part));
}

static bool is_counter(const struct statement *statement)
{
    return statement->kind == STATEMENT_COUNTER ||
           (statement->kind == STATEMENT_OTHER && contains(statement->operands, "__sancov_gen_"));
}

/* ---- The constants of a site ---- */

static void add_case(struct finder *self, const struct path *path, uint64_t constant)
{
    struct site *site = &self->sites.items[path->site];
    for (size_t i = 0; i < site->case_count; i++)
        if (site->cases[i] == constant)
            return;
    if (site->case_count < CASES_PER_SITE)
        APPEND(site->cases, site->case_count, constant);
}

static void list_tables(struct finder *self)
{
    for (size_t i = 0; i < self->blocks->statements.count; i++) {
        if (self->statements[i].kind != STATEMENT_TABLE_ITEM)
            continue;
        if (!i || self->statements[i - 1].kind != STATEMENT_TABLE_ITEM ||
            self->statements[i - 1].line.data + self->statements[i - 1].line.size !=
                self->statements[i].line.data)
            APPEND(self->tables, self->table_count, (struct table){i});
        self->tables[self->table_count - 1].count++;
    }
}

/* Code may take a table's address long before it jumps. So a table is known by its size, and by
 * having the default among its labels. Returns its items, or NULL. */
static const struct statement *table_for(const struct finder *self, size_t branch, uint64_t size)
{
    size_t first = 0;
    for (size_t end = self->table_count; first < end;) {
        size_t middle = (first + end) / 2;
        if (self->tables[middle].first < branch)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < MIN(self->table_count, first + MAX_TABLES); i++) {
        const struct statement *items = &self->statements[self->tables[i].first];
        for (size_t at = 0; self->tables[i].count == size && at < size; at++)
            if (view_equals(items[at].operands, self->statements[branch].operands))
                return items;
    }
    return NULL;
}

static bool guards_table(const struct finder *self, size_t branch)
{
    const struct statement *next = &self->statements[branch];
    const struct statement *end =
        self->statements + MIN(self->blocks->statements.count, branch + MAX_LOOKAHEAD);
    if (!view_is(next->operation, "ja"))
        return false;
    do
        next++;
    while (next < end && (next->kind == STATEMENT_OTHER || next->kind == STATEMENT_MENTION));
    return next < end && next->kind == STATEMENT_JUMP && view_starts_with(next->operands, "*");
}

static void add_table(struct finder *self, const struct path *path, size_t branch, uint64_t last,
                      uint64_t offset)
{
    const struct statement *items = table_for(self, branch, last + 1);
    for (uint64_t i = 0; i <= last && (items || i < CASES_PER_SITE); i++)
        if (!items || !view_equals(items[i].operands, self->statements[branch].operands))
            add_case(self, path, i - offset);
}

static void add_bits(struct finder *self, const struct path *path, struct operands operands)
{
    struct value index = values_of(&path->values, operands.source);
    struct value mask = values_of(&path->values, operands.destination);
    if (path->site == NO_SITE || index.unknown != path->unknown || mask.unknown != VALUE_CONSTANT)
        return;
    for (uint64_t bits = mask.offset; bits; bits &= bits - 1)
        add_case(self, path, (uint64_t)__builtin_ctzll(bits) - index.offset);
}

/* ---- Comparisons ---- */

struct use {
    size_t statement;
    struct view condition; /* such as "ne", or empty if nothing near uses the flags */
    bool is_joined;        /* its result goes into an OR whose flags are used */
};

static struct use use_of_flags(const struct finder *self, size_t comparison)
{
    static const char *const users[] = {"j", "set", "cmov"};
    size_t end = MIN(self->blocks->statements.count, comparison + MAX_LOOKAHEAD);
    for (size_t i = comparison + 1; i < end && self->statements[i].kind != STATEMENT_JUMP; i++) {
        struct view operation = self->statements[i].operation;
        for (size_t user = 0; user < LENGTH(users); user++)
            if (view_starts_with(operation, users[user]))
                return (struct use){i, view_skip(operation, strlen(users[user]))};
        if (!view_starts_with(operation, "mov") && !view_starts_with(operation, "lea"))
            break;
    }
    return (struct use){comparison, view_of("")};
}

static bool is_joined(const struct finder *self, size_t index, struct view result)
{
    size_t end = MIN(self->blocks->statements.count, index + MAX_LOOKAHEAD);
    for (size_t i = index + 1; i < end && self->statements[i].kind == STATEMENT_OTHER; i++)
        if (values_is_operation(&self->statements[i], "or") &&
            memmem(self->statements[i].operands.data, self->statements[i].operands.size,
                   result.data, result.size))
            return use_of_flags(self, i).condition.size ||
                   values_is_operation(&self->statements[MIN(i + 1, end - 1)], "or");
    return false;
}

static bool is_equality(struct use use)
{
    return view_starts_with(use.condition, "e") || view_starts_with(use.condition, "ne");
}

static bool compares_reals(const struct statement *instruction)
{
    return contains(instruction->operation, "comiss") || contains(instruction->operation, "comisd");
}

/* A division leaves no flags, so it may have a site too. */
static bool divides(const struct statement *instruction)
{
    return values_is_operation(instruction, "div") || values_is_operation(instruction, "idiv");
}

/* A compiler also compares by arithmetic, if it has no more use for the operand. It may join the
 * differences of several comparisons by OR, and test them at once. */
static bool compares(const struct statement *instruction, struct operands operands, struct use use)
{
    bool has_constant = view_starts_with(operands.source, "$");
    bool is_same = view_equals(operands.source, operands.destination);
    if (values_is_operation(instruction, "cmp"))
        return true;
    if (values_is_operation(instruction, "test"))
        return is_same;
    if (values_is_operation(instruction, "sub"))
        return use.condition.size && !strchr("os", use.condition.data[use.condition.size - 1]);
    if (values_is_operation(instruction, "xor"))
        return !is_same && (is_equality(use) || use.is_joined);
    return values_is_operation(instruction, "add") && has_constant && is_equality(use);
}

/* A linker may look for a prologue's test of the stack, and a prefix may have a line of its own. */
static bool may_have_site(const struct finder *self, size_t index, struct operands operands)
{
    const struct statement *before = &self->statements[index - 1];
    return !self->statements[index].is_intel && !contains(self->statements[index].operands, "s:") &&
           !view_is(operands.source, "%rsp") && !view_is(operands.destination, "%rsp") &&
           !(view_starts_with(before->operation, "lock") && before->operands.size <= 1);
}

static size_t add_site(struct finder *self, struct site site)
{
    return APPEND(self->sites.items, self->sites.count, site);
}

/* Chance soon makes a byte 0, and most are booleans. A step of 1 is a loop's. */
static bool is_trivial(const struct statement *instruction, uint64_t constant)
{
    if (values_is_operation(instruction, "cmp") || values_is_operation(instruction, "test"))
        return !constant && view_ends_with(instruction->operation, "b");
    return constant + 1 <= 2;
}

static bool is_magic(uint64_t constant)
{
    return constant + UINT16_MAX > 2 * (uint64_t)UINT16_MAX;
}

static void add_constant(struct finder *self, struct path *path, struct site site,
                         struct value value, uint64_t constant, struct use use)
{
    const struct statement *instruction = &self->statements[site.statement];
    if (path->site == NO_SITE || path->unknown != value.unknown) {
        if (is_trivial(instruction, constant) && !guards_table(self, use.statement))
            return;
        /* No counter rewards passing the last test, so a search may never come to this one. */
        if (path->site != NO_SITE && is_magic(constant))
            add_case(self, path, constant - value.offset);
        path->site = add_site(self, site);
        path->unknown = value.unknown;
    }
    if (guards_table(self, use.statement)) {
        add_table(self, path, use.statement, constant, value.offset);
        return;
    }
    add_case(self, path, constant - value.offset);
    if ((int64_t)value.offset < 0 && !is_equality(use))
        add_case(self, path, -value.offset);
}

static void examine_comparison(struct finder *self, struct path *path, size_t index,
                               struct operands operands, struct use use)
{
    const struct statement *instruction = &self->statements[index];
    struct value source = values_of(&path->values, operands.source);
    struct value destination = values_of(&path->values, operands.destination);
    if (values_is_operation(instruction, "add"))
        source.offset = -source.offset;
    if (values_is_operation(instruction, "test"))
        source = (struct value){VALUE_CONSTANT};
    if (source.unknown == VALUE_CONSTANT && destination.unknown == VALUE_CONSTANT)
        return;
    if (source.unknown == VALUE_CONSTANT)
        add_constant(self, path, (struct site){index, .offset = destination.offset}, destination,
                     source.offset, use);
    else if (destination.unknown == VALUE_CONSTANT)
        add_constant(self, path, (struct site){index, .offset = source.offset, .is_source = true},
                     source, destination.offset, use);
    else
        add_site(self, (struct site){index});
}

/* Of a sanitizer's checks, the others test shadow memory, addresses or hashes of those. */
static bool may_test_bound(const struct statement *instruction, struct operands operands)
{
    return view_starts_with(operands.source, "$") && !view_is(instruction->operation, "cmpb");
}

static void examine(struct finder *self, struct path *path, size_t index)
{
    const struct statement *instruction = &self->statements[index];
    const struct block *block = &self->blocks->items[path->block];
    struct operands operands = values_operands(instruction);
    struct use use = use_of_flags(self, index);
    use.is_joined =
        values_is_operation(instruction, "xor") && is_joined(self, index, operands.destination);
    bool is_check = block->ends_in_check && use.statement + 1 == block->end;
    if ((is_check && !may_test_bound(instruction, operands)) ||
        !may_have_site(self, index, operands))
        return;
    if (compares_reals(instruction) || divides(instruction))
        add_site(self, (struct site){index});
    else if (values_is_operation(instruction, "bt"))
        add_bits(self, path, operands);
    else if (compares(instruction, operands, use))
        examine_comparison(self, path, index, operands, use);
}

/* ---- Walking the blocks ---- */

static void follow_block(struct finder *self, struct path *path)
{
    const struct block *block = &self->blocks->items[path->block];
    for (size_t i = block->first; i < block->end; i++) {
        const struct statement *statement = &self->statements[i];
        if (is_counter(statement) || statement->kind == STATEMENT_CALL)
            path->site = NO_SITE;
        else if (statement->kind == STATEMENT_OTHER)
            examine(self, path, i);
        values_apply(&path->values, statement);
    }
}

static bool has_one_way_in(const struct block *block)
{
    return block->neighbours[BACKWARD].count == 1 &&
           block->neighbours[BACKWARD].items[0] != BLOCK_OUTSIDE;
}

static void follow_tree(struct finder *self, uint32_t root)
{
    const struct block *blocks = self->blocks->items;
    AUTO_FREE struct path *stack = NULL;
    size_t depth = 0;
    APPEND(stack, depth,
           (struct path){root, values_unknown(&self->statements[blocks[root].first]), NO_SITE});
    while (depth) {
        struct path path = stack[--depth];
        follow_block(self, &path);
        struct neighbours next = blocks[path.block].neighbours[FORWARD];
        for (size_t i = 0; i < next.count; i++) {
            path.block = next.items[i];
            if (path.block != BLOCK_OUTSIDE && has_one_way_in(&blocks[path.block]))
                APPEND(stack, depth, path);
        }
    }
}

/* A value that has been added to, or had 1 taken off, is most often a loop's counter, whose own
 * operands will do. */
static void drop_plain_case(const struct finder *self, struct site *site)
{
    const struct statement *instruction = &self->statements[site->statement];
    bool has_constant =
        view_starts_with(instruction->operands, "$") || values_is_operation(instruction, "test");
    if (site->case_count == 1 && (int64_t)site->offset >= -1 && has_constant)
        site->case_count = 0;
}

static int by_statement(const void *a, const void *b)
{
    return COMPARE(((const struct site *)a)->statement, ((const struct site *)b)->statement);
}

/* A function with no counter is not the subject's, or has asked not to be instrumented. */
struct sites sites_find(const struct blocks *blocks)
{
    struct finder self = {blocks, blocks->statements.items};
    AUTO_FREE bool *is_counted = memory_zeroed(blocks->statements.count + 1, sizeof *is_counted);
    list_tables(&self);
    for (const struct block *block = blocks->items; block < blocks->items + blocks->count; block++)
        for (size_t i = block->first; i < block->end; i++)
            is_counted[block->function] |= is_counter(&self.statements[i]);
    for (uint32_t i = 1; i < blocks->count; i++) {
        const struct block *block = &blocks->items[i];
        if (is_counted[block->function] && !block->is_failing && !has_one_way_in(block) &&
            statement_starts_subject_function(&self.statements[block->function]))
            follow_tree(&self, i);
    }
    for (size_t i = 0; i < self.sites.count; i++)
        drop_plain_case(&self, &self.sites.items[i]);
    if (self.sites.count)
        qsort(self.sites.items, self.sites.count, sizeof *self.sites.items, by_statement);
    free(self.tables);
    return self.sites;
}

void sites_free(struct sites *sites)
{
    for (size_t i = 0; i < sites->count; i++)
        free(sites->items[i].cases);
    free(sites->items);
}
