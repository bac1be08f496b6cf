#include "assembly.h"

#include "coverage/hooks/hooks.h"

#define CALLBACK "__sanitizer_cov_trace_pc"

/* As gcc writes it in either syntax, with and without -fPIC and -fno-plt. -fverbose-asm adds a
 * comment. */
static bool names_the_callback(struct view operand)
{
    static const char *const forms[] = {CALLBACK, CALLBACK "@PLT", "*" CALLBACK "@GOTPCREL(%rip)",
                                        "[QWORD PTR " CALLBACK "@GOTPCREL[rip]]"};
    for (size_t size = 0; size < operand.size; size++)
        if (operand.data[size] == '#')
            operand.size = size;
    for (size_t i = 0; i < LENGTH(forms); i++)
        if (view_is(view_trim(operand), forms[i]))
            return true;
    return false;
}

/* The flag ? puts the counter into its function's group, so the linker drops both together when it
 * keeps one copy of an inline function. */
static void add_increment(struct assembly *assembly, struct text *out)
{
    size_t number = assembly->counters++;
    if (!number)
        text_puts(out, "\t.globl\t" INCREMENT_HOOKS "\n");
    text_printf(out,
                assembly->is_intel ? "\tinc\tBYTE PTR .Lbediv%zu[rip]\n"
                                   : "\tincb\t.Lbediv%zu(%%rip)\n",
                number);
    text_printf(out,
                "\t.pushsection\t" INCREMENT_SECTION ",\"aw?\",@nobits\n"
                ".Lbediv%zu:\t.zero\t1\n"
                "\t.popsection\n",
                number);
}

/* gcc names a constructor or destructor of its own after its priority, and a sanitizer's is 99. */
static bool names_sanitizer_function(struct view label)
{
    return view_starts_with(label, "_sub_I_00099_") || view_starts_with(label, "_sub_D_00099_");
}

void assembly_rewrite(struct assembly *assembly, struct view line, struct text *out)
{
    struct view rest = view_trim(
        (struct view){line.data, line.size - (line.size && line.data[line.size - 1] == '\n')});
    struct view operation = view_take_word(&rest);
    bool is_jump = view_is(operation, "jmp");
    if (view_is(operation, ".intel_syntax") || view_is(operation, ".att_syntax"))
        assembly->is_intel = view_is(operation, ".intel_syntax");
    if (names_sanitizer_function(operation) || view_is(operation, ".size"))
        assembly->is_in_sanitizer_function = names_sanitizer_function(operation);
    if ((is_jump || view_is(operation, "call")) && names_the_callback(rest)) {
        if (!assembly->is_in_sanitizer_function)
            add_increment(assembly, out);
        text_puts(out, is_jump ? "\tret\n" : "");
    } else if (assembly->checks_trap && view_is(operation, "ud2")) {
        text_puts(out, "\t.byte\t0x67, 0x0f, 0xb9, 0x00\n");
    } else {
        text_append(out, line.data, line.size);
    }
}
