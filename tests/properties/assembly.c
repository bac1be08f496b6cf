/* The rewriting of assembly keeps the subject's code, and prunes no counter that tells anything. */
#include "assembly/rewrite.h"
#include "soup.h"

#include <bediv.h>

#define COUNTER "\tcall\t__sanitizer_cov_trace_pc\n"

BD_PROPERTY(every_line_but_the_callbacks_is_kept, c)
{
    struct view rest = exactly(
        c, soup(c, "\t.type\tf, @function\n" COUNTER,
                WORDS(COUNTER, "\tcall\tg\n", ".L1:\n", ".L2:\n", "\tje\t.L1\n", "\tja\t.L2\n",
                      "\tjmp\t.L2\n", "\tjmp\t*%rax\n", "\tret\n", "\t.long\t.L2-.L1\n",
                      "\tcmpl\t$7, %eax\n", "\tcmpq\t%rcx, 8(%rax,%r9)\n",
                      "\tleal\t-48(%rax), %eax\n", "\tbtq\t%rax, %rcx\n", "\tmovl\t$9, %ecx\n",
                      "\tcall\t__asan_report_load1\n", "#APP\n", "#NO_APP\n", "\t.size\tf\n")));
    struct text *out = new_text(c);
    assembly_rewrite(rest, (struct rewriting){.adds_sites = true}, out);
    for (struct view unread = text_view(out); rest.size;) {
        const char *end = memchr(rest.data, '\n', rest.size);
        struct view line = {rest.data, end ? (size_t)(end + 1 - rest.data) : rest.size};
        rest = view_skip(rest, line.size);
        if (memmem(line.data, line.size, "trace_pc", strlen("trace_pc")))
            continue;
        const char *found = memmem(unread.data, unread.size, line.data, line.size);
        BD_CHECK(c, found);
        unread = view_skip(unread, (size_t)(found - unread.data) + line.size);
    }
}

enum { MAX_BLOCKS = 8 };

struct function {
    size_t count;
    struct {
        size_t next[2];
        bool calls, returns;
    } blocks[MAX_BLOCKS];
};

/* A bit for each block that keeps its counter. */
static unsigned counters_of(bd_case *c, const struct function *function)
{
    bd_buf *in = bd_buf_new(c);
    bd_puts(in, "\t.type\tf, @function\n");
    for (size_t i = 0; i < function->count; i++) {
        bd_printf(in, ".L%zu:\n" COUNTER "%s", i, function->blocks[i].calls ? "\tcall\tg\n" : "");
        if (function->blocks[i].returns)
            bd_puts(in, "\tret\n");
        else
            bd_printf(in, "\tje\t.L%zu\n\tjmp\t.L%zu\n", function->blocks[i].next[0],
                      function->blocks[i].next[1]);
    }
    bd_slice text = bd_buf_slice(in);
    struct text *out = new_text(c);
    bd_input(c, text.data, text.size);
    assembly_rewrite((struct view){text.data, text.size}, (struct rewriting){0}, out);
    unsigned kept = 0;
    for (size_t i = 0; i < function->count; i++) {
        const char *label = strstr(out->data, (char[]){'.', 'L', (char)('0' + i), ':', 0});
        struct view after = view_of(strchr(label, '\n') + 1);
        kept |= (unsigned)(view_starts_with(after, "\tincb") || view_starts_with(after, "\t.globl"))
                << i;
    }
    return kept;
}

/* Finds each set of blocks that one call of the function can run. A callee may never return. */
static void walk(const struct function *function, size_t block, unsigned covered,
                 bool (*is_visited)[1 << MAX_BLOCKS], bool *is_possible)
{
    covered |= 1U << block;
    if (is_visited[block][covered])
        return;
    is_visited[block][covered] = true;
    is_possible[covered] |= function->blocks[block].returns || function->blocks[block].calls;
    for (size_t side = 0; side < 2 && !function->blocks[block].returns; side++)
        walk(function, function->blocks[block].next[side], covered, is_visited, is_possible);
}

BD_PROPERTY(the_counters_that_stay_tell_which_blocks_ran, c)
{
    struct function function = {1 + bd_choose(c, MAX_BLOCKS)};
    for (size_t i = 0; i < function.count; i++) {
        function.blocks[i].next[0] = bd_choose(c, function.count);
        function.blocks[i].next[1] = bd_choose(c, function.count);
        function.blocks[i].calls = bd_chance(c, 0.2);
        function.blocks[i].returns = i + 1 == function.count || bd_chance(c, 0.1);
    }
    unsigned kept = counters_of(c, &function);
    bool is_visited[MAX_BLOCKS][1 << MAX_BLOCKS] = {{0}};
    bool is_possible[1 << MAX_BLOCKS] = {0};
    unsigned covered_by[1 << MAX_BLOCKS] = {0};
    walk(&function, 0, 0, is_visited, is_possible);
    BD_CHECK(c, kept & 1);
    for (unsigned covered = 1; covered < LENGTH(is_possible); covered++) {
        if (!is_possible[covered])
            continue;
        BD_CHECK_EQ(c, covered_by[covered & kept], 0);
        covered_by[covered & kept] = covered;
    }
}

BD_PROPERTY(a_diamond_keeps_no_counter_where_it_joins, c)
{
    struct function diamond = {4, {{{1, 2}}, {{3, 3}}, {{3, 3}}, {.returns = true}}};
    diamond.blocks[1].calls = bd_maybe(c);
    BD_CHECK_EQ(c, counters_of(c, &diamond), diamond.blocks[1].calls ? 0xf : 0x7);
}
