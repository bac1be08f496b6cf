#include "rewrite.h"

#include "coverage/hooks/hooks.h"
#include "pruning.h"
#include "sites.h"

#include <inttypes.h>

#define STUB "bd_impl_site_stub"

/* The linker keeps one copy of this in each program or shared object, so the sites need nothing
 * from an archive. The stub jumps to an address that the engine gives it when it is registered. */
// clang-format off
static const char stub[] =
    "\t.section .text." STUB ",\"axG\",@progbits," STUB ",comdat\n"
    "\t.weak " STUB ", " SITES_HOOK "\n"
    "\t.hidden " STUB "\n"
    "\t.type " STUB ", @function\n"
    STUB ":\n"
    "\t.cfi_startproc\n"
    "\tjmp *.Lbediv_tracer(%rip)\n"
    ".Lbediv_register:\n"
    "\tendbr64\n"
    "\tleaq " STUB "(%rip), %rdi\n"
    "\tleaq .Lbediv_tracer(%rip), %rsi\n"
    "\tmovq " SITES_HOOK "@GOTPCREL(%rip), %rax\n"
    "\ttestq %rax, %rax\n"
    "\tjz .Lbediv_alone\n"
    "\tjmp *%rax\n"
    ".Lbediv_alone:\n"
    "\tret\n"
    "\t.cfi_endproc\n"
    "\t.size " STUB ", .-" STUB "\n"
    "\t.section .bss." STUB ",\"awG\",@nobits," STUB ",comdat\n"
    "\t.p2align 3\n"
    ".Lbediv_tracer:\n"
    "\t.zero 8\n"
    "\t.section .init_array.00101,\"awG\",@init_array," STUB ",comdat\n"
    "\t.p2align 3\n"
    "\t.quad .Lbediv_register\n";
// clang-format on

/* The flag ? puts the counter into its function's group, so the linker drops both together when it
 * keeps one copy of an inline function. */
static void add_increment(size_t number, bool is_intel, struct text *out)
{
    if (!number)
        text_puts(out, "\t.globl\t" INCREMENT_HOOKS "\n");
    text_printf(out, is_intel ? "\tinc\tBYTE PTR .Lbediv%zu[rip]\n" : "\tincb\t.Lbediv%zu(%%rip)\n",
                number);
    text_printf(out,
                "\t.pushsection\t" INCREMENT_SECTION ",\"aw?\",@nobits\n"
                ".Lbediv%zu:\t.zero\t1\n"
                "\t.popsection\n",
                number);
}

static void add_site(const struct site *site, struct text *out)
{
    text_printf(out, "\t.byte\t%d\n\t.long\t" STUB "-.-4\n", SITE_OFF);
    if (site->case_count)
        text_printf(out, "\tnopl\t.Lbediv_cases%zu(%%rip)\n", site->statement);
}

/* Each is a struct site_cases. */
static void add_cases(struct sites sites, struct text *out)
{
    text_puts(out, "\t.section\t.rodata\n\t.p2align\t3\n");
    for (const struct site *site = sites.items; site < sites.items + sites.count; site++) {
        if (site->case_count)
            text_printf(out, ".Lbediv_cases%zu:\n\t.quad\t%" PRId64 "\n\t.long\t%d, %zu\n",
                        site->statement, (int64_t)site->offset, site->is_source, site->case_count);
        for (size_t i = 0; i < site->case_count; i++)
            text_printf(out, "\t.quad\t%" PRId64 "\n", (int64_t)site->cases[i]);
    }
}

/* Returns whether the statement is replaced. */
static bool replace(const struct statement *statement, bool has_counter, bool checks_trap,
                    size_t *counters, struct text *out)
{
    bool is_check = checks_trap && view_is(statement->operation, "ud2");
    if (is_check)
        text_puts(out, "\t.byte\t0x67, 0x0f, 0xb9, 0x00\n");
    if (has_counter)
        add_increment((*counters)++, statement->is_intel, out);
    if (statement->kind == STATEMENT_COUNTER && view_is(statement->operation, "jmp"))
        text_puts(out, "\tret\n");
    return is_check || statement->kind == STATEMENT_COUNTER;
}

void assembly_rewrite(struct view text, struct rewriting rewriting, struct text *out)
{
    CLEANUP(statements_free) struct statements statements = statements_parse(text);
    CLEANUP(blocks_free) struct blocks blocks = blocks_of(statements, rewriting.checks_trap);
    CLEANUP(sites_free)
    struct sites sites = rewriting.adds_sites ? sites_find(&blocks) : (struct sites){0};
    AUTO_FREE bool *has_counter = pruning_find_counters(&blocks);
    const char *copied = text.data;
    size_t counters = 0;
    size_t next_site = 0;
    for (size_t i = 0; i < statements.count; i++) {
        const struct statement *statement = &statements.items[i];
        if (!statement_is_instruction(statement))
            continue;
        text_append(out, copied, (size_t)(statement->line.data - copied));
        copied = statement->line.data;
        if (next_site < sites.count && sites.items[next_site].statement == i)
            add_site(&sites.items[next_site++], out);
        if (replace(statement, has_counter[i], rewriting.checks_trap, &counters, out))
            copied += statement->line.size;
    }
    text_append(out, copied, (size_t)(text.data + text.size - copied));
    if (sites.count) {
        text_puts(out, "\n\t.att_syntax\n");
        add_cases(sites, out);
        text_puts(out, stub);
    }
}
