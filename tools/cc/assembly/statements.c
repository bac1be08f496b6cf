#include "statements.h"

#include <ctype.h>
#include <string.h>

#define CALLBACK "__sanitizer_cov_trace_pc"

struct parser {
    struct statements out;
    struct statement next;
    bool is_inline, is_debug_section;
};

static void add(struct parser *parser, enum statement_kind kind, struct view operands)
{
    struct statement statement = parser->next;
    statement.kind = kind;
    statement.operands = operands;
    APPEND(parser->out.items, parser->out.count, statement);
}

/* The label that the text starts with, or nothing. It is .L12 under gcc and .LBB1_2 under clang.
 * gcc's .LBB12 is for debuggers. */
static struct view label_at(struct view text)
{
    bool is_clangs = view_starts_with(text, ".LBB");
    size_t first = is_clangs ? strlen(".LBB") : strlen(".L");
    size_t size = first;
    while (size < text.size && (isdigit((uint8_t)text.data[size]) || text.data[size] == '_'))
        size++;
    bool is_label = view_starts_with(text, ".L") && size > first &&
                    isdigit((uint8_t)text.data[first]) &&
                    is_clangs == (memchr(text.data, '_', size) != NULL);
    return (struct view){text.data, is_label ? size : 0};
}

static void add_mentions(struct parser *parser, struct view text)
{
    for (const char *dot; (dot = memchr(text.data, '.', text.size));) {
        text = view_skip(text, (size_t)(dot - text.data));
        struct view label = label_at(text);
        if (label.size)
            add(parser, STATEMENT_MENTION, label);
        text = view_skip(text, 1);
    }
}

static struct view before(struct view text, char end)
{
    const char *at = memchr(text.data, end, text.size);
    return view_trim((struct view){text.data, at ? (size_t)(at - text.data) : text.size});
}

/* As gcc writes it in either syntax, with and without -fPIC and -fno-plt. */
static bool names_the_callback(struct view operand)
{
    static const char *const forms[] = {CALLBACK, CALLBACK "@PLT", "*" CALLBACK "@GOTPCREL(%rip)",
                                        "[QWORD PTR " CALLBACK "@GOTPCREL[rip]]"};
    for (size_t i = 0; i < LENGTH(forms); i++)
        if (view_is(operand, forms[i]))
            return true;
    return false;
}

static enum statement_kind kind_of(struct view operation, struct view operands)
{
    bool is_call = view_starts_with(operation, "call");
    bool is_jump = view_starts_with(operation, "jmp");
    if (is_call || is_jump)
        return names_the_callback(operands) ? STATEMENT_COUNTER
               : is_call                    ? STATEMENT_CALL
                                            : STATEMENT_JUMP;
    if (view_starts_with(operation, "ret") || view_starts_with(operation, "ud") ||
        view_starts_with(operation, "iret") || view_is(operands, "ret"))
        return STATEMENT_STOP;
    return view_starts_with(operation, "j") ? STATEMENT_BRANCH : STATEMENT_OTHER;
}

static void add_instruction(struct parser *parser, struct view operands)
{
    if (view_is(parser->next.operation, "notrack"))
        parser->next.operation = view_take_word(&operands);
    enum statement_kind kind = kind_of(parser->next.operation, operands);
    add(parser, kind, operands);
    if ((kind != STATEMENT_JUMP && kind != STATEMENT_BRANCH) || !label_at(operands).size)
        add_mentions(parser, operands);
}

static void add_directive(struct parser *parser, struct view name, struct view operands)
{
    if (view_is(name, ".section") || view_is(name, ".text") || view_is(name, ".data"))
        parser->is_debug_section = view_starts_with(operands, ".debug");
    else if (view_is(name, ".type") && view_ends_with(operands, "@function"))
        add(parser, STATEMENT_FUNCTION, before(operands, ','));
    else if (view_is(name, ".size"))
        add(parser, STATEMENT_FUNCTION, view_of(""));
    else if (parser->is_debug_section)
        return;
    else if ((view_is(name, ".long") || view_is(name, ".quad")) && label_at(operands).size)
        add(parser, STATEMENT_TABLE_ITEM, label_at(operands));
    else
        add_mentions(parser, operands);
}

static void add_line(struct parser *parser, struct view line)
{
    struct view rest = before(line, '\n');
    bool was_inline = parser->is_inline;
    struct view word = view_take_word(&rest);
    parser->next.line = line;
    parser->next.operation = word;
    if (view_is(word, ".intel_syntax") || view_is(word, ".att_syntax"))
        parser->next.is_intel = view_is(word, ".intel_syntax");
    if (view_is(word, "#APP") || view_is(word, "#NO_APP"))
        parser->is_inline = view_is(word, "#APP");
    if (was_inline)
        add_mentions(parser, line);
    else if (parser->is_inline)
        add(parser, STATEMENT_INLINE, rest);
    else if (view_ends_with(word, ":") && label_at(word).size + 1 == word.size)
        add(parser, STATEMENT_LABEL, label_at(word));
    else if (view_starts_with(word, "."))
        add_directive(parser, word, before(rest, '#'));
    else if (word.size && islower((uint8_t)word.data[0]) && !view_ends_with(word, ":") &&
             word.data != line.data)
        add_instruction(parser, before(rest, '#'));
}

struct statements statements_parse(struct view text)
{
    struct parser parser = {0};
    while (text.size) {
        const char *newline = memchr(text.data, '\n', text.size);
        size_t size = newline ? (size_t)(newline + 1 - text.data) : text.size;
        add_line(&parser, (struct view){text.data, size});
        text = view_skip(text, size);
    }
    return parser.out;
}

/* gcc names a constructor or destructor of its own after its priority, and a sanitizer's is 99. */
bool statement_starts_subject_function(const struct statement *statement)
{
    struct view name = statement->operands;
    return statement->kind == STATEMENT_FUNCTION && !view_starts_with(name, "_sub_I_00099_") &&
           !view_starts_with(name, "_sub_D_00099_") && !view_starts_with(name, "sancov.") &&
           !view_starts_with(name, "asan.");
}

void statements_free(struct statements *statements)
{
    free(statements->items);
}
