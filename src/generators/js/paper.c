/* The JavaScript generator of the paper's evaluation: one statement, by syntax alone. It knows no
 * scopes, and puts a break or a return anywhere, so many of its programs do not compile. */
#include "generators/js/js.h"

enum { MAX_STATEMENT_DEPTH = 4, MAX_EXPRESSION_DEPTH = 7, MAX_ITEMS = 5, MAX_IDENTIFIERS = 50 };

struct paper {
    bd_case *c;
    bd_buf *out;
    bool es5;
    unsigned statement_depth, expression_depth;
    char letters[MAX_IDENTIFIERS]; /* an identifier is its letter and its index, as in x_07 */
    int identifiers;
};

#define T TOKEN

typedef void rule(struct paper *p);
static rule expression, statement;

ALWAYS_INLINE void put(const struct paper *p, const char *text)
{
    bd_puts(p->out, text);
}

ALWAYS_INLINE void wrap(struct paper *p, const char *before, rule *inner, const char *after)
{
    put(p, before);
    inner(p);
    put(p, after);
}

ALWAYS_INLINE void list(struct paper *p, const char *before, rule *item, const char *separator,
                        const char *after)
{
    bool is_first = true;
    put(p, before);
    BD_REPEAT(p->c, 0, MAX_ITEMS) {
        if (!is_first)
            put(p, separator);
        item(p);
        is_first = false;
    }
    put(p, after);
}

static void optional_expression(struct paper *p)
{
    if (bd_maybe(p->c))
        expression(p);
}

static void block(struct paper *p)
{
    list(p, "{ ", statement, " ", " }");
}

/* ---- Expressions ---- */

static void identifier(struct paper *p)
{
    int index = p->identifiers;
    if (!p->identifiers || (p->identifiers < MAX_IDENTIFIERS && bd_maybe(p->c)))
        p->letters[p->identifiers++] = (char)bd_int(p->c, 'a', 'z');
    else
        index = bd_int(p->c, 0, p->identifiers - 1);
    const char name[] = {p->letters[index], '_', (char)('0' + index / 10),
                         (char)('0' + index % 10)};
    memcpy(buf_extend(p->out, sizeof name), name, sizeof name);
}

static void member(struct paper *p)
{
    wrap(p, "", identifier, ": ");
    expression(p);
}

static void string(struct paper *p)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
                                " !#$%&'()*+,-./:;<=>?@[]^_`{|}~";
    emit_slice(p->out, bd_string(p->c, plain, 0, 8));
}

static void literal(struct paper *p)
{
    static const struct token booleans[] = {T("false"), T("true")};
    static const struct token words[] = {T("undefined"), T("null"), T("this")};
    if (p->expression_depth < MAX_EXPRESSION_DEPTH && bd_maybe(p->c)) {
        if (bd_maybe(p->c))
            list(p, "{", member, ", ", "}");
        else
            list(p, "[", expression, ", ", "]");
        return;
    }
    size_t kind = bd_choose(p->c, 3 + LENGTH(words));
    if (kind == 0)
        emit_number(p->out, bd_int(p->c, -10, 999));
    else if (kind == 1)
        emit_token(p->out, &BD_PICK(p->c, booleans));
    else if (kind == 2)
        wrap(p, "\"", string, "\"");
    else
        emit_token(p->out, &words[kind - 3]);
}

static void binary(struct paper *p)
{
    static const struct token operators[] = {
        T(" + "),  T(" - "),          T(" * "),   T(" / "),   T(" % "),   T(" & "),   T(" | "),
        T(" ^ "),  T(" << "),         T(" >> "),  T(" >>> "), T(" && "),  T(" || "),  T(" == "),
        T(" != "), T(" === "),        T(" !== "), T(" < "),   T(" <= "),  T(" > "),   T(" >= "),
        T(" in "), T(" instanceof "), T(" = "),   T(" += "),  T(" -= "),  T(" *= "),  T(" /= "),
        T(" %= "), T(" &= "),         T(" |= "),  T(" ^= "),  T(" <<= "), T(" >>= "), T(" >>>= ")};
    expression(p);
    emit_token(p->out, &BD_PICK(p->c, operators));
    expression(p);
}

static void unary(struct paper *p)
{
    static const struct token operators[] = {T("!"),       T("~"),    T("++"),     T("--"),
                                             T("delete "), T("new "), T("typeof ")};
    emit_token(p->out, &BD_PICK(p->c, operators));
    expression(p);
}

static void ternary(struct paper *p)
{
    expression(p);
    wrap(p, " ? ", expression, " : ");
    expression(p);
}

static void call(struct paper *p)
{
    static const struct token keywords[] = {T(""), T("new ")};
    emit_token(p->out, &keywords[bd_maybe(p->c)]);
    expression(p);
    list(p, "(", expression, ", ", ")");
}

static void function(struct paper *p)
{
    list(p, "function(", identifier, ", ", ") ");
    block(p);
}

static void property(struct paper *p)
{
    wrap(p, "", expression, ".");
    identifier(p);
}

static void subscript(struct paper *p)
{
    expression(p);
    wrap(p, "[", expression, "]");
}

static void arrow(struct paper *p)
{
    list(p, "(", identifier, ", ", ") => ");
    (bd_maybe(p->c) ? block : expression)(p);
}

/* The first draw picks leaves or compound rules, and the second a rule among those. They index one
 * table, so the two cost one unpredictable jump. */
static void expression(struct paper *p)
{
    enum { LEAVES = 2 };
    static rule *const rules[] = {literal, identifier, binary,   unary,     ternary,
                                  call,    function,   property, subscript, arrow};
    BD_SPAN(p->c);
    put(p, "(");
    size_t is_compound = ++p->expression_depth < MAX_EXPRESSION_DEPTH && bd_maybe(p->c);
    size_t count = LEAVES + is_compound * (LENGTH(rules) - p->es5 - 2 * (size_t)LEAVES);
    rules[is_compound * LEAVES + bd_choose(p->c, count)](p);
    p->expression_depth--;
    put(p, ")");
}

/* ---- Statements ---- */

static void leaf_statement(struct paper *p)
{
    static const struct {
        struct token keyword;
        rule *operand;
    } leaves[] = {{T(""), NULL},
                  {T(""), expression},
                  {T("var "), identifier},
                  {T("throw "), expression},
                  {T("return "), optional_expression},
                  {T("break"), NULL},
                  {T("continue"), NULL}};
    size_t kind = bd_choose(p->c, LENGTH(leaves));
    emit_token(p->out, &leaves[kind].keyword);
    if (leaves[kind].operand)
        leaves[kind].operand(p);
    put(p, ";");
}

static void if_statement(struct paper *p)
{
    wrap(p, "if (", expression, ") ");
    block(p);
    if (bd_maybe(p->c))
        wrap(p, " else ", block, "");
}

static void for_statement(struct paper *p)
{
    wrap(p, "for (", optional_expression, "; ");
    wrap(p, "", optional_expression, "; ");
    wrap(p, "", optional_expression, ") ");
    block(p);
}

static void while_statement(struct paper *p)
{
    wrap(p, "while (", expression, ") ");
    block(p);
}

static void named_function(struct paper *p)
{
    wrap(p, "function ", identifier, "");
    list(p, "(", identifier, ", ", ") ");
    block(p);
}

static void switch_case(struct paper *p)
{
    wrap(p, "case ", expression, ": ");
    block(p);
}

static void switch_statement(struct paper *p)
{
    wrap(p, "switch (", expression, ") ");
    list(p, "{ ", switch_case, " ", " }");
}

static void try_statement(struct paper *p)
{
    wrap(p, "try ", block, "");
    wrap(p, " catch (", identifier, ") ");
    block(p);
}

static void statement(struct paper *p)
{
    static rule *const compounds[] = {block,           if_statement,   for_statement,
                                      while_statement, named_function, switch_statement,
                                      try_statement};
    BD_SPAN(p->c);
    if (++p->statement_depth < MAX_STATEMENT_DEPTH && bd_maybe(p->c))
        compounds[bd_choose(p->c, LENGTH(compounds))](p);
    else
        leaf_statement(p);
    p->statement_depth--;
}

void js_paper(bd_case *c, bd_buf *out, bool es5)
{
    statement(&(struct paper){.c = c, .out = out, .es5 = es5});
}
