/* Generates JavaScript expressions of a wanted type, and expands the patterns that most of them are
 * made from. */
#include "generators/js/js.h"

enum { MAX_DEPTH = 5 };

/* How often an operand is of another type than was asked for, which tests the conversions. */
#define MISTYPED 0.03

/* `length` is absent: a huge one makes the array methods run for minutes, which is no bug. */
#define NAMES "a b c x valueOf toString constructor prototype toJSON get lastIndex name"

static bool must_be_leaf(const struct js *js)
{
    return js->expression_depth >= MAX_DEPTH || js_must_finish(js);
}

static const char *put_one_of(struct js *js, const char *words)
{
    const char *end = words;
    int last = 0;
    for (; *end != ']'; end++)
        last += *end == ' ';
    for (int skip = bd_int(js->c, 0, last); skip; words++)
        skip -= *words == ' ';
    bd_write(js->out, words, strcspn(words, " ]"));
    return end + 1;
}

static void put_elements(struct js *js)
{
    const char *separator = "";
    BD_REPEAT(js->c, 0, must_be_leaf(js) ? 0 : 3) {
        bd_puts(js->out, separator);
        if (WEIGHTED(js->c, 12, js->es5 ? 0 : 1))
            js_expand(js, "...@a");
        else
            js_expression(js, JS_ANY);
        separator = ", ";
    }
}

/* ES5 forbids some repeats of a name, so each member has a name of its own. */
static void put_member(struct js *js, size_t index)
{
    static const char *const names[] = {"@[a valueOf 0]", "@[b toString 1]", "@[c toJSON \"x\"]"};
    unsigned modern = js->es5 ? 0 : 1;
    size_t kind = WEIGHTED(js->c, 12, 2, 1, modern, modern, modern);
    bd_puts(js->out, kind == 1 ? "get " : kind == 2 ? "set " : "");
    js_expand(js, kind == 4 ? "[@K]" : kind == 5 ? "...@o" : names[index % LENGTH(names)]);
    if (kind == 0 || kind == 4)
        js_expand(js, ": @x");
    else if (kind != 5)
        js_function_rest(js, JS_PLAIN, kind == 2, kind - 1);
}

static void put_members(struct js *js)
{
    size_t index = 0;
    BD_REPEAT(js->c, 0, must_be_leaf(js) ? 0 : 3) {
        bd_puts(js->out, index ? ", " : "");
        put_member(js, index++);
    }
}

static void put_key(struct js *js)
{
    static const char *const keys[] = {
        "\"@k\"", "@i", "\"@[-1 -0 1.5 4294967295 __proto__]\"",
        "Symbol.@[iterator toPrimitive toStringTag species hasInstance isConcatSpreadable match]"};
    js_expand(js, keys[WEIGHTED(js->c, 5, 4, 1, js->es5 ? 0 : 2)]);
}

static void put_placeholder(struct js *js, char letter)
{
    switch (letter) {
    case 'i':
        emit_number(js->out, bd_int(js->c, 0, 9));
        break;
    case 'k':
        put_one_of(js, NAMES "]");
        break;
    case 'K':
        put_key(js);
        break;
    case 'A':
        put_elements(js);
        break;
    case 'M':
        put_members(js);
        break;
    case 'R':
        js_regexp(js);
        break;
    case 'F':
        js_function(js);
        break;
    case 'S':
        js_block(js);
        break;
    case 'C':
        js_class(js);
        break;
    default:
        js_expression(js, (enum js_type)(strchr(JS_TYPE_LETTERS, letter) - JS_TYPE_LETTERS));
    }
}

void js_expand(struct js *js, const char *pattern)
{
    for (const char *at; (at = strchr(pattern, '@'));) {
        bd_write(js->out, pattern, (size_t)(at - pattern));
        if (at[1] == '[') {
            pattern = put_one_of(js, at + 2);
        } else {
            put_placeholder(js, at[1]);
            pattern = at + 2;
        }
    }
    bd_puts(js->out, pattern);
}

enum js_type js_some_type(struct js *js)
{
    static const unsigned weights[JS_TYPE_COUNT] = {12, 12, 4, 10, 8, 5, 3, 2, 10, 2, 3, 2, 2, 2};
    return (enum js_type)bd_weighted(js->c, weights, js->es5 ? JS_ANY + 1 : JS_TYPE_COUNT);
}

static void put_from_library(struct js *js, enum js_type type, bool modern)
{
    struct js_patterns patterns = js_library(type, modern);
    js_expand(js, patterns.items[bd_choose(js->c, patterns.count)]);
}

static void put_assignment(struct js *js, enum js_type type)
{
    static const char *const numeric[] = {"@[++ --]",
                                          " @[= += -= *= /= %= <<= >>= >>>= &= |= ^=] @n"};
    bd_puts(js->out, "(");
    js_put_variable(js, type, true);
    if (type == JS_NUMBER) {
        js_expand(js, numeric[bd_choose(js->c, LENGTH(numeric))]);
    } else {
        js_expand(js, type == JS_STRING ? " @[= +=] " : " = ");
        js_expression(js, type);
    }
    bd_puts(js->out, ")");
}

static void put_conditional(struct js *js, enum js_type type)
{
    if (bd_chance(js->c, 0.25)) {
        js_expand(js, "(@x, ");
    } else {
        js_expand(js, "(@b ? ");
        js_expression(js, type);
        bd_puts(js->out, " : ");
    }
    js_expression(js, type);
    bd_puts(js->out, ")");
}

/* `arguments`, `yield` and `await`, which only some functions allow. */
static void put_contextual(struct js *js)
{
    static const char *const patterns[] = {"arguments",   "arguments[@i]", "(yield @x)",
                                           "(yield* @a)", "(await @x)",    "(await @p)"};
    const struct js_context *at = &js->context;
    js_expand(js, patterns[WEIGHTED(js->c, at->has_arguments, at->has_arguments, 4U * at->may_yield,
                                    at->may_yield, 2U * at->may_await, 2U * at->may_await)]);
}

static void put_of_type(struct js *js, enum js_type type)
{
    enum { LITERAL, VARIABLE, ES5, MODERN, ASSIGNMENT, CONDITIONAL, CONTEXTUAL };
    const struct js_context *at = &js->context;
    /* Compound expressions thin out with depth, which keeps a program to about a kilobyte. */
    static const unsigned by_depth[MAX_DEPTH] = {0, 16, 4, 2, 1};
    unsigned compound = must_be_leaf(js) ? 0 : by_depth[js->expression_depth];
    bool has_contextual = type == JS_ANY && (at->has_arguments || at->may_yield || at->may_await);
    size_t kind = WEIGHTED(js->c, 24, js_count_variables(js, type, false) ? 40 : 0,
                           type <= JS_ANY ? 8 * compound : 0, js->es5 ? 0 : 5 * compound,
                           js_count_variables(js, type, true) ? compound : 0, compound / 2,
                           has_contextual ? 6 * compound : 0);
    if (kind == LITERAL)
        js_literal(js, type);
    else if (kind == VARIABLE)
        js_put_variable(js, type, false);
    else if (kind == ES5 || kind == MODERN)
        put_from_library(js, type, kind == MODERN);
    else if (kind == ASSIGNMENT)
        put_assignment(js, type);
    else if (kind == CONDITIONAL)
        put_conditional(js, type);
    else
        put_contextual(js);
}

/* The type is the span's origin, so a subtree is only ever exchanged for one of the same type. */
void js_expression(struct js *js, enum js_type type)
{
    BD_SPAN_AS(js->c, UINT64_C(0x6a732d7479706500) + type);
    js->nodes++;
    js->expression_depth++;
    if (type == JS_ANY || bd_chance(js->c, MISTYPED))
        type = js_some_type(js);
    put_of_type(js, type);
    js->expression_depth--;
}
