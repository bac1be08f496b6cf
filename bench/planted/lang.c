#include "lang.h"

#include <ctype.h>
#include <setjmp.h>
#include <stddef.h>
#include <string.h>

enum { MAX_NODES = 512, MAX_CODE = 16384, MAX_NESTING = 64, NO_JUMP = -1 };

/* The kinds of node, which are instructions too, and then the other instructions. */
// clang-format off
enum op {
    NUMBER, VARIABLE, NEGATE, NOT, INVERT,
    MUL, DIV, MOD, ADD, SUB, SHL, SHR, LT, LE, GT, GE, EQ, NE, AND, XOR, OR,
    BOTH, EITHER, CHOICE,
    ADD_NUMBER, MUL_NUMBER, STORE, STORE_AND_KEEP, DROP, PRINT, STEP, COUNT_DOWN,
    JUMP, JUMP_IF, JUMP_UNLESS, HALT
};
// clang-format on

struct node {
    enum op op;
    int32_t value;
    const struct node *a, *b, *c;
};

struct instruction {
    enum op op;
    int32_t operand;
};

struct loop {
    struct loop *outer;
    bool counted; /* it keeps a counter on the stack */
    int top;
    int exits; /* the last jump out of it, whose operand is the one before */
};

struct compiler {
    const char *next;
    jmp_buf refusal;
    struct loop *loop;
    int nesting, node_count, size;
    int label; /* the latest place that a jump leads to */
    struct node nodes[MAX_NODES];
    struct instruction code[MAX_CODE];
};

static void require(struct compiler *k, bool condition)
{
    if (!condition)
        longjmp(k->refusal, 1);
}

/* ---- Arithmetic ---- */

static int32_t apply_unary(enum op op, int32_t x)
{
    return op == NEGATE ? (int32_t)(0 - (uint32_t)x) : op == NOT ? !x : ~x;
}

static int32_t apply(enum op op, int32_t x, int32_t y)
{
    switch (op) {
    case MUL:
        return (int32_t)((uint32_t)x * (uint32_t)y);
    case DIV:
        return y == 0 ? 0 : y == -1 ? apply_unary(NEGATE, x) : x / y;
    case MOD:
        return y == 0 ? x : y == -1 ? 0 : x % y;
    case ADD:
        return (int32_t)((uint32_t)x + (uint32_t)y);
    case SUB:
        return (int32_t)((uint32_t)x - (uint32_t)y);
    case SHL:
        return (int32_t)((uint32_t)x << (y & 31));
    case SHR:
        return x >> (y & 31);
    case LT:
        return x < y;
    case LE:
        return x <= y;
    case GT:
        return x > y;
    case GE:
        return x >= y;
    case EQ:
        return x == y;
    case NE:
        return x != y;
    case AND:
        return x & y;
    case XOR:
        return x ^ y;
    case OR:
        return x | y;
    case BOTH:
        return x && y;
    default:
        return x || y;
    }
}

/* ---- The folder. Expressions have no effects, so it may drop any operand ---- */

static const struct node *make(struct compiler *k, struct node n)
{
    require(k, k->node_count < MAX_NODES);
    k->nodes[k->node_count] = n;
    return &k->nodes[k->node_count++];
}

static const struct node *number(struct compiler *k, int32_t value)
{
    return make(k, (struct node){.op = NUMBER, .value = value});
}

static bool is_positive_number(const struct node *n)
{
    return n->op == NUMBER && n->value > 0;
}

static bool is_never_negative(const struct node *n)
{
    if (n->op == AND)
        return is_never_negative(n->a) || is_never_negative(n->b);
    return is_positive_number(n) || n->op == NOT || (n->op >= LT && n->op <= NE);
}

static bool same(const struct node *x, const struct node *y)
{
    if (!x || !y)
        return x == y;
    return x->op == y->op && x->value == y->value && same(x->a, y->a) && same(x->b, y->b) &&
           (PLANTED(simplification) || same(x->c, y->c));
}

static const struct node *unary(struct compiler *k, enum op op, const struct node *a)
{
    static const enum op opposites[] = {GE, GT, LE, LT, NE, EQ};
    if (a->op == NUMBER)
        return number(k, apply_unary(op, a->value));
    if (op != NOT && a->op == op)
        return a->a;
    if (op == NOT && a->op >= LT && a->op <= NE)
        return make(k, (struct node){.op = opposites[a->op - LT], .a = a->a, .b = a->b});
    return make(k, (struct node){.op = op, .a = a});
}

static const struct node *binary(struct compiler *k, enum op op, const struct node *a,
                                 const struct node *b);

/* Both factors are positive. */
static bool product_fits(int32_t x, int32_t y)
{
    if (PLANTED(reassociation))
        return apply(MUL, x, y) >= (x > y ? x : y);
    return x <= INT32_MAX / y;
}

/* A simpler form of `a op y`, or NULL. */
static const struct node *with_number(struct compiler *k, enum op op, const struct node *a,
                                      int32_t y)
{
    bool power_of_two = y > 0 && (y & (y - 1)) == 0;
    if (y == 0 && (op == ADD || op == SUB || op == SHL || op == SHR || op == XOR || op == OR))
        return a;
    if (y == 0 && (op == MUL || op == AND || op == BOTH))
        return number(k, 0);
    if (op == MUL && power_of_two)
        return binary(k, SHL, a, number(k, __builtin_ctz((unsigned)y)));
    if (op == MOD && power_of_two && (PLANTED(strength_reduction) || is_never_negative(a)))
        return binary(k, AND, a, number(k, y - 1));
    if (op == DIV && y > 0 && a->op == DIV && is_positive_number(a->b) &&
        product_fits(a->b->value, y))
        return binary(k, DIV, a->a, number(k, apply(MUL, a->b->value, y)));
    return NULL;
}

static const struct node *binary(struct compiler *k, enum op op, const struct node *a,
                                 const struct node *b)
{
    if (a->op == NUMBER && b->op == NUMBER)
        return number(k, apply(op, a->value, b->value));
    if (a->op == NUMBER && (op == ADD || op == MUL || op == AND || op == XOR || op == OR))
        return binary(k, op, b, a);
    const struct node *simpler = b->op == NUMBER ? with_number(k, op, a, b->value) : NULL;
    if (simpler)
        return simpler;
    if ((op == SUB || op == XOR) && same(a, b))
        return number(k, 0);
    return make(k, (struct node){.op = op, .a = a, .b = b});
}

static const struct node *choice(struct compiler *k, const struct node *a, const struct node *b,
                                 const struct node *c)
{
    if (a->op == NUMBER)
        return a->value ? b : c;
    return make(k, (struct node){.op = CHOICE, .a = a, .b = b, .c = c});
}

/* ---- The parser of expressions ---- */

/* A token comes before those that it starts with. */
static const struct infix {
    const char *token;
    enum op op;
    int precedence;
} infixes[] = {
    {"||", EITHER, 1}, {"&&", BOTH, 2}, {"|", OR, 3},   {"^", XOR, 4},  {"&", AND, 5},
    {"==", EQ, 6},     {"!=", NE, 6},   {"<<", SHL, 8}, {">>", SHR, 8}, {"<=", LE, 7},
    {">=", GE, 7},     {"<", LT, 7},    {">", GT, 7},   {"+", ADD, 9},  {"-", SUB, 9},
    {"*", MUL, 10},    {"/", DIV, 10},  {"%", MOD, 10},
};

static char peek(struct compiler *k)
{
    while (*k->next == ' ' || *k->next == '\n')
        k->next++;
    return *k->next;
}

static bool sees(struct compiler *k, const char *token)
{
    return peek(k) == *token && strncmp(k->next, token, strlen(token)) == 0;
}

static bool take(struct compiler *k, const char *token)
{
    if (!sees(k, token))
        return false;
    k->next += strlen(token);
    return true;
}

static int32_t parse_number(struct compiler *k)
{
    require(k, isdigit((unsigned char)peek(k)));
    int64_t value = 0;
    while (isdigit((unsigned char)*k->next)) {
        value = value * 10 + (*k->next++ - '0');
        require(k, value <= INT32_MAX);
    }
    return (int32_t)value;
}

static int32_t parse_variable(struct compiler *k)
{
    int index = peek(k) - 'a';
    require(k, index >= 0 && index < LANG_VARIABLES);
    k->next++;
    return index;
}

static const struct node *parse_expression(struct compiler *k);

static const struct node *parse_operand(struct compiler *k)
{
    require(k, ++k->nesting < MAX_NESTING);
    const struct node *n;
    if (take(k, "-")) {
        n = unary(k, NEGATE, parse_operand(k));
    } else if (take(k, "!")) {
        n = unary(k, NOT, parse_operand(k));
    } else if (take(k, "~")) {
        n = unary(k, INVERT, parse_operand(k));
    } else if (take(k, "(")) {
        n = parse_expression(k);
        require(k, take(k, ")"));
    } else if (isdigit((unsigned char)peek(k))) {
        n = number(k, parse_number(k));
    } else {
        n = make(k, (struct node){.op = VARIABLE, .value = parse_variable(k)});
    }
    k->nesting--;
    return n;
}

static const struct infix *next_infix(struct compiler *k)
{
    char first = peek(k);
    for (size_t i = 0; i < sizeof infixes / sizeof *infixes; i++)
        if (infixes[i].token[0] == first && sees(k, infixes[i].token))
            return &infixes[i];
    return NULL;
}

static const struct node *parse_infixes(struct compiler *k, int above)
{
    const struct node *left = parse_operand(k);
    for (const struct infix *it = next_infix(k); it && it->precedence > above; it = next_infix(k)) {
        k->next += strlen(it->token);
        left = binary(k, it->op, left, parse_infixes(k, it->precedence));
    }
    return left;
}

static const struct node *parse_expression(struct compiler *k)
{
    const struct node *condition = parse_infixes(k, 0);
    if (!take(k, "?"))
        return condition;
    const struct node *then = parse_expression(k);
    require(k, take(k, ":"));
    return choice(k, condition, then, parse_expression(k));
}

/* ---- Code, which passes the peephole as it is emitted ---- */

static bool ends_with(const struct compiler *k, enum op op)
{
    return k->size > 0 && k->code[k->size - 1].op == op;
}

/* Whether the next instruction can be reached only through the last, and that is `op`. */
static bool follows(const struct compiler *k, enum op op)
{
    return ends_with(k, op) && k->label < k->size;
}

static int32_t retract(struct compiler *k)
{
    return k->code[--k->size].operand;
}

/* Returns the instruction's place. */
static int emit(struct compiler *k, enum op op, int32_t operand)
{
    if ((op == ADD || op == MUL) && follows(k, NUMBER))
        return emit(k, op == ADD ? ADD_NUMBER : MUL_NUMBER, retract(k));
    if (op == ADD_NUMBER && follows(k, ADD_NUMBER))
        return emit(k, ADD_NUMBER, apply(ADD, retract(k), operand));
    if (op == MUL_NUMBER && ends_with(k, MUL_NUMBER) && (PLANTED(peephole) || k->label < k->size))
        return emit(k, MUL_NUMBER, apply(MUL, retract(k), operand));
    if (op == VARIABLE && follows(k, STORE) && k->code[k->size - 1].operand == operand)
        return emit(k, STORE_AND_KEEP, retract(k));
    if ((op == JUMP_IF || op == JUMP_UNLESS) && follows(k, NOT)) {
        retract(k);
        return emit(k, op == JUMP_IF ? JUMP_UNLESS : JUMP_IF, operand);
    }
    require(k, k->size < MAX_CODE);
    k->code[k->size] = (struct instruction){op, operand};
    return k->size++;
}

static int place_label(struct compiler *k)
{
    k->label = k->size;
    return k->label;
}

/* Points a chain of jumps at the next instruction. */
static void land(struct compiler *k, int jump)
{
    while (jump != NO_JUMP) {
        int earlier = k->code[jump].operand;
        k->code[jump].operand = place_label(k);
        jump = earlier;
    }
}

static void emit_node(struct compiler *k, const struct node *n)
{
    if (n->a)
        emit_node(k, n->a);
    if (n->c) {
        int to_else = emit(k, JUMP_UNLESS, NO_JUMP);
        emit_node(k, n->b);
        int to_end = emit(k, JUMP, NO_JUMP);
        land(k, to_else);
        emit_node(k, n->c);
        land(k, to_end);
        return;
    }
    if (n->b)
        emit_node(k, n->b);
    emit(k, n->op, n->value);
}

/* ---- Statements, which are compiled as they are parsed ---- */

static void compile_expression(struct compiler *k, const char *before, const char *after)
{
    require(k, !before || take(k, before));
    k->node_count = 0;
    emit_node(k, parse_expression(k));
    require(k, take(k, after));
}

static void compile_statement(struct compiler *k);

static void compile_block(struct compiler *k)
{
    require(k, take(k, "{") && ++k->nesting < MAX_NESTING);
    while (!take(k, "}"))
        compile_statement(k);
    k->nesting--;
}

static void compile_if(struct compiler *k)
{
    compile_expression(k, "(", ")");
    int skip = emit(k, JUMP_UNLESS, NO_JUMP);
    compile_block(k);
    if (take(k, "else")) {
        int to_end = emit(k, JUMP, NO_JUMP);
        land(k, skip);
        compile_block(k);
        skip = to_end;
    }
    land(k, skip);
}

static void compile_loop(struct compiler *k, bool counted)
{
    struct loop loop = {.outer = k->loop, .counted = counted};
    if (counted)
        compile_expression(k, "(", ")");
    loop.top = place_label(k);
    if (!counted)
        compile_expression(k, "(", ")");
    loop.exits = emit(k, counted ? COUNT_DOWN : JUMP_UNLESS, NO_JUMP);
    emit(k, STEP, 0);
    k->loop = &loop;
    compile_block(k);
    k->loop = loop.outer;
    emit(k, JUMP, loop.top);
    land(k, loop.exits);
    if (counted)
        emit(k, DROP, 1);
}

/* Drops the counters of the loops inside the Nth, and returns that one. */
static struct loop *unwind(struct compiler *k, bool breaks)
{
    int levels = parse_number(k);
    require(k, levels > 0 && k->loop && take(k, ";"));
    struct loop *loop = k->loop;
    int counters = 0;
    for (int level = 1; level < levels; level++) {
        counters += loop->counted;
        loop = loop->outer;
        require(k, loop);
    }
    if (PLANTED(unwinding) && breaks)
        counters = levels > 1 && k->loop->counted;
    if (counters)
        emit(k, DROP, counters);
    return loop;
}

static void compile_statement(struct compiler *k)
{
    if (take(k, "if")) {
        compile_if(k);
    } else if (take(k, "while")) {
        compile_loop(k, false);
    } else if (take(k, "repeat")) {
        compile_loop(k, true);
    } else if (take(k, "break")) {
        struct loop *loop = unwind(k, true);
        loop->exits = emit(k, JUMP, loop->exits);
    } else if (take(k, "continue")) {
        emit(k, JUMP, unwind(k, false)->top);
    } else if (take(k, "print")) {
        compile_expression(k, NULL, ";");
        emit(k, STEP, 0);
        emit(k, PRINT, 0);
    } else {
        int32_t variable = parse_variable(k);
        compile_expression(k, "=", ";");
        emit(k, STORE, variable);
    }
}

static bool compile(struct compiler *k, const char *source)
{
    k->next = source;
    k->loop = NULL;
    k->nesting = k->size = k->label = 0;
    if (setjmp(k->refusal))
        return false;
    while (peek(k))
        compile_statement(k);
    emit(k, HALT, 0);
    return true;
}

/* ---- The machine ---- */

static void execute(const struct instruction *code, struct lang_state *state)
{
    /* An expression needs at most a slot for each node, and each counter has taken a step. */
    int32_t stack[1 + MAX_NODES + LANG_MAX_STEPS] = {0};
    int32_t *top = stack;
    for (int next = 0;;) {
        struct instruction it = code[next++];
        switch (it.op) {
        case NUMBER:
            *++top = it.operand;
            break;
        case VARIABLE:
            *++top = state->variables[it.operand];
            break;
        case NEGATE:
        case NOT:
        case INVERT:
            *top = apply_unary(it.op, *top);
            break;
        case ADD_NUMBER:
            *top = apply(ADD, *top, it.operand);
            break;
        case MUL_NUMBER:
            *top = apply(MUL, *top, it.operand);
            break;
        case STORE:
            state->variables[it.operand] = *top--;
            break;
        case STORE_AND_KEEP:
            state->variables[it.operand] = *top;
            break;
        case DROP:
            top -= it.operand;
            break;
        case PRINT:
            state->output[state->printed++] = *top--;
            break;
        case STEP:
            if (state->steps == LANG_MAX_STEPS)
                return;
            state->steps++;
            break;
        case COUNT_DOWN:
            if (*top > 0)
                --*top;
            else
                next = it.operand;
            break;
        case JUMP:
            next = it.operand;
            break;
        case JUMP_IF:
        case JUMP_UNLESS:
            if ((*top-- != 0) == (it.op == JUMP_IF))
                next = it.operand;
            break;
        case HALT:
            return;
        default:
            top--;
            *top = apply(it.op, top[0], top[1]);
        }
    }
}

bool lang_run(const char *source, struct lang_state *state)
{
    struct compiler k;
    if (!compile(&k, source))
        return false;
    execute(k.code, state);
    return true;
}
