/* Checks lang.c against a walk of the tree that the program was printed from. Under -DPLAIN the
 * generator has no annotations. */
#include "lang.h"

#include <bediv.h>

#ifdef PLAIN
#include "plain.h"
#endif

enum { MAX_EXPRESSION_DEPTH = 4, MAX_BLOCK_DEPTH = 5 };

// clang-format off
enum infix { ADD, SUB, MUL, DIV, MOD, SHL, SHR, LT, LE, GT, GE, EQ, NE, AND, XOR, OR, BOTH, EITHER };

static const struct {
    const char *text;
    int precedence;
} infixes[] = {
    {" + ", 9}, {" - ", 9}, {" * ", 10}, {" / ", 10}, {" % ", 10}, {" << ", 8}, {" >> ", 8},
    {" < ", 7}, {" <= ", 7}, {" > ", 7}, {" >= ", 7}, {" == ", 6}, {" != ", 6},
    {" & ", 5}, {" ^ ", 4}, {" | ", 3}, {" && ", 2}, {" || ", 1},
};
// clang-format on

enum { PREFIX_PRECEDENCE = 11 };
static const char prefixes[] = "-!~";

struct expression {
    enum { SMALL, VARIABLE, LARGE, PREFIX, INFIX, CONDITIONAL } kind;
    int value; /* the number, or the index of the variable or operator */
    struct expression *a, *b, *c;
};

struct statement {
    enum { ASSIGN, PRINT, IF, WHILE, REPEAT, BREAK, CONTINUE } kind;
    int value; /* the variable's index, or the number of loops */
    struct expression *operand;
    struct statement *body, *otherwise, *next;
};

/* ---- The generator ---- */

static struct expression *expression(bd_case *c, int depth)
{
    BD_SPAN(c);
    static const unsigned weights[] = {3, 6, 1, 1, 6, 1};
    struct expression *e = BD_NEW(c, struct expression);
    e->kind = bd_weighted(c, weights, depth < MAX_EXPRESSION_DEPTH ? CONDITIONAL + 1 : PREFIX);
    switch (e->kind) {
    case SMALL:
        e->value = bd_int(c, 0, 10);
        break;
    case VARIABLE:
        e->value = bd_int(c, 0, LANG_VARIABLES - 1);
        break;
    case LARGE:
        e->value = bd_int(c, 0, INT32_MAX);
        break;
    case PREFIX:
        e->value = bd_int(c, 0, 2);
        e->a = expression(c, depth + 1);
        break;
    case INFIX:
        e->value = bd_int(c, ADD, EITHER);
        e->a = expression(c, depth + 1);
        e->b = expression(c, depth + 1);
        break;
    case CONDITIONAL:
        e->a = expression(c, depth + 1);
        e->b = expression(c, depth + 1);
        e->c = expression(c, depth + 1);
    }
    return e;
}

static struct statement *block(bd_case *c, int depth, int loops);

static struct statement *statement(bd_case *c, int depth, int loops)
{
    BD_SPAN(c);
    unsigned nest = depth < MAX_BLOCK_DEPTH;
    unsigned leave = loops > 0;
    const unsigned weights[] = {10, 5, 2 * nest, nest, nest, leave, leave};
    struct statement *s = BD_NEW(c, struct statement);
    s->kind = bd_weighted(c, weights, CONTINUE + 1);
    if (s->kind == BREAK || s->kind == CONTINUE) {
        s->value = bd_int(c, 1, loops);
        return s;
    }
    if (s->kind == ASSIGN)
        s->value = bd_int(c, 0, LANG_VARIABLES - 1);
    s->operand = expression(c, 0);
    if (s->kind >= IF)
        s->body = block(c, depth + 1, loops + (s->kind != IF));
    if (s->kind == IF && bd_maybe(c))
        s->otherwise = block(c, depth + 1, loops);
    return s;
}

static struct statement *block(bd_case *c, int depth, int loops)
{
    struct statement *first = NULL;
    struct statement **end = &first;
    BD_REPEAT(c, 1, depth ? 3 : 8) {
        *end = statement(c, depth, loops);
        end = &(*end)->next;
    }
    return first;
}

/* ---- The printer, which leaves out needless parentheses so that precedence is tested ---- */

static void print_letter(bd_buf *out, int letter)
{
    bd_write(out, &(char){(char)letter}, 1);
}

static void print_expression(bd_buf *out, const struct expression *e, int least)
{
    int precedence = e->kind == CONDITIONAL ? 0
                     : e->kind == INFIX     ? infixes[e->value].precedence
                                            : PREFIX_PRECEDENCE;
    if (precedence < least)
        bd_puts(out, "(");
    switch (e->kind) {
    case SMALL:
    case LARGE:
        bd_printf(out, "%d", e->value);
        break;
    case VARIABLE:
        print_letter(out, 'a' + e->value);
        break;
    case PREFIX:
        print_letter(out, prefixes[e->value]);
        print_expression(out, e->a, precedence);
        break;
    case INFIX:
        print_expression(out, e->a, precedence);
        bd_puts(out, infixes[e->value].text);
        print_expression(out, e->b, precedence + 1);
        break;
    case CONDITIONAL:
        print_expression(out, e->a, 1);
        bd_puts(out, " ? ");
        print_expression(out, e->b, 0);
        bd_puts(out, " : ");
        print_expression(out, e->c, 0);
    }
    if (precedence < least)
        bd_puts(out, ")");
}

static void print_block(bd_buf *out, const struct statement *s)
{
    static const char *const openings[] = {" = ",      "print ", "if (",     "while (",
                                           "repeat (", "break ", "continue "};
    for (; s; s = s->next) {
        if (s->kind == ASSIGN)
            print_letter(out, 'a' + s->value);
        bd_puts(out, openings[s->kind]);
        if (s->operand)
            print_expression(out, s->operand, 0);
        else
            bd_printf(out, "%d", s->value);
        if (s->body) {
            bd_puts(out, ") {\n");
            print_block(out, s->body);
        }
        if (s->otherwise) {
            bd_puts(out, "} else {\n");
            print_block(out, s->otherwise);
        }
        bd_puts(out, s->body ? "}\n" : ";\n");
    }
}

/* ---- The reference, which works in 64 bits and then truncates ---- */

static int64_t combine(enum infix op, int64_t x, int64_t y)
{
    if (op == DIV)
        return y ? x / y : 0;
    if (op == MOD)
        return y ? x % y : x;
    const int64_t results[] = {
        [ADD] = x + y,         [SUB] = x - y,
        [MUL] = x * y,         [SHL] = x * (INT64_C(1) << (y & 31)),
        [SHR] = x >> (y & 31), [LT] = (x < y),
        [LE] = x <= y,         [GT] = (x > y),
        [GE] = x >= y,         [EQ] = x == y,
        [NE] = x != y,         [AND] = x & y,
        [XOR] = x ^ y,         [OR] = x | y,
        [BOTH] = x && y,       [EITHER] = x || y,
    };
    return results[op];
}

static int32_t evaluate(const struct expression *e, const int32_t *variables)
{
    int64_t x = e->a ? evaluate(e->a, variables) : 0;
    switch (e->kind) {
    case VARIABLE:
        return variables[e->value];
    case PREFIX:
        return (int32_t)(prefixes[e->value] == '-' ? -x : prefixes[e->value] == '!' ? !x : ~x);
    case INFIX:
        return (int32_t)combine(e->value, x, evaluate(e->b, variables));
    case CONDITIONAL:
        return evaluate(x ? e->b : e->c, variables);
    default:
        return e->value;
    }
}

/* Why a block was left. */
struct leaving {
    int loops; /* how many it still concerns; 0 at the block's end */
    bool resumes;
};

static const struct leaving out_of_steps = {.loops = MAX_BLOCK_DEPTH + 1};

static bool step(struct lang_state *state)
{
    if (state->steps == LANG_MAX_STEPS)
        return false;
    state->steps++;
    return true;
}

static struct leaving walk(const struct statement *s, struct lang_state *state);

static struct leaving walk_loop(const struct statement *s, int32_t count, struct lang_state *state)
{
    for (int i = 0; s->kind == REPEAT ? i < count : evaluate(s->operand, state->variables); i++) {
        struct leaving why = step(state) ? walk(s->body, state) : out_of_steps;
        if (why.loops > 1 || (why.loops == 1 && !why.resumes))
            return (struct leaving){why.loops - 1, why.resumes};
    }
    return (struct leaving){0};
}

static struct leaving walk(const struct statement *s, struct lang_state *state)
{
    struct leaving why = {0};
    for (; s && !why.loops; s = s->next) {
        if (!s->operand)
            return (struct leaving){s->value, s->kind == CONTINUE};
        int32_t x = evaluate(s->operand, state->variables);
        if (s->kind == ASSIGN)
            state->variables[s->value] = x;
        else if (s->kind == IF)
            why = walk(x ? s->body : s->otherwise, state);
        else if (s->kind != PRINT)
            why = walk_loop(s, x, state);
        else if (step(state))
            state->output[state->printed++] = x;
        else
            why = out_of_steps;
    }
    return why;
}

/* ---- The properties ---- */

static void check(bd_case *c, const char *source, struct lang_state state,
                  const struct lang_state *expected)
{
    bd_begin(c);
    bool compiled = lang_run(source, &state);
    bd_end(c);
    BD_CHECK(c, compiled);
    BD_CHECK_EQ(c, state.steps, expected->steps);
    BD_CHECK_EQ(c, state.printed, expected->printed);
    for (int i = 0; i < state.printed; i++)
        BD_CHECK_EQ(c, state.output[i], expected->output[i]);
    for (int i = 0; i < LANG_VARIABLES; i++)
        BD_CHECK_EQ(c, state.variables[i], expected->variables[i]);
}

static void run(bd_case *c)
{
    struct lang_state start = {0};
    for (int i = 0; i < LANG_VARIABLES; i++) {
        start.variables[i] = bd_int(c, -100, 100);
        bd_note(c, "%c starts as %d", 'a' + i, start.variables[i]);
    }
    struct statement *program = block(c, 0, 0);
    bd_buf *text = bd_buf_new(c);
    print_block(text, program);
    bd_slice source = bd_buf_slice(text);
    bd_input(c, source.data, source.size);

    struct lang_state expected = start;
    walk(program, &expected);
    check(c, source.data, start, &expected);
}

PLANTED_PROPERTIES(LANG_FAULTS)
