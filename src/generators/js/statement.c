/* Generates JavaScript statements, functions and classes: all that opens a scope. */
#include "generators/js/js.h"

enum { MAX_DEPTH = 3 };

typedef void rule(struct js *js);
static void statement(struct js *js, bool is_in_block);

static bool must_be_simple(const struct js *js)
{
    return js->statement_depth >= MAX_DEPTH || js_must_finish(js);
}

static void statements(struct js *js, bool is_in_block)
{
    size_t outer = js->context.variable_count;
    js->statement_depth++;
    BD_REPEAT(js->c, 0, js->statement_depth > MAX_DEPTH || js_must_finish(js) ? 0 : 2) {
        bd_puts(js->out, " ");
        statement(js, is_in_block);
    }
    js->statement_depth--;
    js->context.variable_count = outer;
}

void js_block(struct js *js)
{
    bd_puts(js->out, "{");
    statements(js, true);
    bd_puts(js->out, " }");
}

static void put_new_variable(struct js *js, enum js_type type, bool is_constant)
{
    js_declare(js, js_put_new_name(js), type, is_constant);
}

/* ---- Functions and classes ---- */

/* Returns whether all are plain names, without which a body may not say "use strict". */
static bool parameters(struct js *js, size_t min, size_t max)
{
    const char *separator = "";
    bool plain = true;
    BD_REPEAT(js->c, min, max) {
        unsigned modern = js->es5 ? 0 : 1;
        size_t kind = WEIGHTED(js->c, 12, modern, modern, min < max ? modern : 0);
        bd_puts(js->out, separator);
        bd_puts(js->out, kind == 2 ? "{a: " : kind == 3 ? "..." : "");
        put_new_variable(js, kind == 3 ? JS_ARRAY : JS_ANY, false);
        js_expand(js, kind == 1 ? " = @i" : kind == 2 ? "} = {}" : "");
        separator = ", ";
        plain &= kind == 0;
        if (kind == 3)
            break;
    }
    return plain;
}

void js_function_rest(struct js *js, enum js_function_kind kind, size_t min_parameters,
                      size_t max_parameters)
{
    struct js_context outer = js->context;
    js->context = (struct js_context){.variable_count = outer.variable_count,
                                      .strict = outer.strict,
                                      .may_return = true,
                                      .may_throw = true,
                                      .has_arguments = kind != JS_ARROW || outer.has_arguments,
                                      .may_yield = kind == JS_GENERATOR,
                                      .may_await = kind == JS_ASYNC};
    bd_puts(js->out, "(");
    bool plain = parameters(js, min_parameters, max_parameters);
    bd_puts(js->out, kind == JS_ARROW ? ") => " : ") ");
    if (kind == JS_ARROW && bd_maybe(js->c)) {
        js_expression(js, JS_ANY);
    } else {
        bool turns_strict = plain && bd_chance(js->c, 0.1);
        js->context.strict |= turns_strict;
        bd_puts(js->out, turns_strict ? "{ \"use strict\";" : "{");
        statements(js, false);
        js_expand(js, bd_chance(js->c, 0.8) ? " return @x; }" : " }");
    }
    js->context = outer;
}

static enum js_function_kind put_function_keyword(struct js *js, bool may_be_arrow)
{
    static const char *const keywords[] = {"function ", "", "function* ", "async function "};
    unsigned modern = js->es5 ? 0 : 1;
    size_t kind = WEIGHTED(js->c, 5, may_be_arrow ? 4 * modern : 0, modern, modern);
    bd_puts(js->out, keywords[kind]);
    return (enum js_function_kind)kind;
}

void js_function(struct js *js)
{
    js_function_rest(js, put_function_keyword(js, true), 0, 3);
}

static void class_member(struct js *js)
{
    static const struct {
        const char *pattern;
        enum js_function_kind kind;
        size_t min, max; /* parameters */
    } methods[] = {{"", JS_PLAIN, 0, 2},      {"static ", JS_PLAIN, 0, 2},
                   {"get ", JS_PLAIN, 0, 0},  {"set ", JS_PLAIN, 1, 1},
                   {"*", JS_GENERATOR, 0, 2}, {"async ", JS_ASYNC, 0, 2}};
    size_t kind = bd_choose(js->c, LENGTH(methods) + 2);
    if (kind < LENGTH(methods)) {
        bd_puts(js->out, methods[kind].pattern);
        js_expand(js, "@[a b c valueOf toString]");
        js_function_rest(js, methods[kind].kind, methods[kind].min, methods[kind].max);
    } else if (kind == LENGTH(methods)) {
        js_expand(js, "@[a b x] = @x;");
    } else {
        bd_puts(js->out, "#");
        unsigned field = js_put_new_name(js);
        js_expand(js, " = @x; get c() { return super.a ?? this.#");
        js_put_name(js, field);
        bd_puts(js->out, "; }");
    }
}

/* A class is strict, and a field's value may use nothing of the function around it. */
void js_class(struct js *js)
{
    struct js_context outer = js->context;
    js->context = (struct js_context){.variable_count = outer.variable_count, .strict = true};
    size_t kind = bd_choose(js->c, 3);
    js_expand(js, kind == 0 ? "class {"
                  : kind == 1
                      ? "class extends @[Object Error Function Boolean Map] {"
                      : "class extends @f { constructor(a) { super(a); this.x = new.target; }");
    BD_REPEAT(js->c, 0, js_must_finish(js) ? 0 : 2) {
        bd_puts(js->out, " ");
        class_member(js);
    }
    bd_puts(js->out, " }");
    js->context = outer;
}

/* ---- Simple statements ---- */

static void expression_statement(struct js *js)
{
    /* A function that is never called is only compiled. */
    if (js_count_variables(js, JS_FUNCTION, false) && bd_chance(js->c, 0.4)) {
        js_put_variable(js, JS_FUNCTION, false);
        js_expand(js, "(@A);");
    } else {
        js_expand(js, bd_chance(js->c, 0.2) ? "(@F)(@A);" : "@x;");
    }
}

/* A variable enters the scope only after its value is generated, so that none is read before it is
 * set. */
static void declare_with(struct js *js, const char *keyword)
{
    bd_puts(js->out, keyword);
    unsigned name = js_put_new_name(js);
    enum js_type type = js_some_type(js);
    bd_puts(js->out, " = ");
    js_expression(js, type);
    bd_puts(js->out, ";");
    js_declare(js, name, type, keyword[0] == 'c');
}

static void var_statement(struct js *js)
{
    declare_with(js, "var ");
}

static void lexical_statement(struct js *js)
{
    static const char *const patterns[][3] = {{"let [", ", ...", "] = @a;"},
                                              {"let {a: ", " = 1, ...", "} = @o;"}};
    size_t kind = WEIGHTED(js->c, 3, 3, 1, 1);
    if (kind < 2) {
        declare_with(js, kind ? "const " : "let ");
        return;
    }
    bd_puts(js->out, patterns[kind - 2][0]);
    unsigned first = js_put_new_name(js);
    bd_puts(js->out, patterns[kind - 2][1]);
    unsigned rest = js_put_new_name(js);
    js_expand(js, patterns[kind - 2][2]);
    js_declare(js, first, JS_ANY, false);
    js_declare(js, rest, kind == 2 ? JS_ARRAY : JS_OBJECT, false);
}

static void function_statement(struct js *js)
{
    enum js_function_kind kind = put_function_keyword(js, false);
    unsigned name = js_put_new_name(js);
    js_function_rest(js, kind, 0, 3);
    js_declare(js, name, JS_FUNCTION, false);
}

/* A jump stands under a condition as often as not, so that the code after it runs too. */
static void jump_statement(struct js *js)
{
    static const char *const jumps[] = {"break;", "continue;", "return @x;", "return;",
                                        "throw @x;"};
    const struct js_context *at = &js->context;
    js_expand(js, bd_maybe(js->c) ? "if (@b) " : "");
    size_t kind = WEIGHTED(js->c, 3U * at->may_break, 3U * at->may_continue, 3U * at->may_return,
                           at->may_return, at->may_throw, at->label_count ? 6 : 0);
    if (kind < LENGTH(jumps)) {
        js_expand(js, jumps[kind]);
        return;
    }
    const struct js_label *label = &at->labels[bd_int(js->c, 0, (int)at->label_count - 1)];
    bool continues = bd_int(js->c, 0, 1);
    bd_puts(js->out, continues && label->is_loop ? "continue " : "break ");
    js_put_name(js, label->number);
    bd_puts(js->out, ";");
}

/* ---- Compound statements. Their caller restores the context ---- */

static void if_statement(struct js *js)
{
    js_expand(js, bd_maybe(js->c) ? "if (@b) @S else @S" : "if (@x) @S");
}

static void put_label(struct js *js, bool is_loop)
{
    unsigned name = js_put_new_name(js);
    bd_puts(js->out, ": ");
    if (js->context.label_count < JS_MAX_LABELS)
        js->context.labels[js->context.label_count++] = (struct js_label){name, is_loop};
}

static void put_with_name(struct js *js, const char *before, unsigned name, const char *after)
{
    js_expand(js, before);
    js_put_name(js, name);
    js_expand(js, after);
}

/* Each loop has a counter that nothing else assigns, or walks over something, so it ends. */
static void loop_statement(struct js *js)
{
    enum { FOR, WHILE, DO, FOR_IN, FOR_OF };
    const char *declarator = js->es5 ? "for (var " : "for (@[var let] ";
    size_t kind = WEIGHTED(js->c, 4, 1, 1, 2, js->es5 ? 0 : 3);
    unsigned name = js->names++;
    if (kind == WHILE || kind == DO)
        put_with_name(js, "var ", name, " = @i; ");
    if (bd_chance(js->c, 0.25))
        put_label(js, true);
    if (kind == FOR) {
        put_with_name(js, declarator, name, " = 0; ");
        put_with_name(js, "", name, " < @i; ");
        put_with_name(js, "", name, "++) ");
    } else if (kind == WHILE) {
        put_with_name(js, "while (", name, "-- > 0) ");
    } else if (kind == DO) {
        bd_puts(js->out, "do ");
    } else {
        put_with_name(js, declarator, name,
                      kind == FOR_IN    ? " in @x) "
                      : bd_maybe(js->c) ? " of @g) "
                                        : " of @a) ");
    }
    js_declare(js, name, kind == FOR_IN ? JS_STRING : kind == FOR_OF ? JS_ANY : JS_NUMBER, true);
    js->context.may_break = js->context.may_continue = true;
    js_block(js);
    if (kind == DO)
        put_with_name(js, " while (--", name, " > 0);");
}

static void switch_statement(struct js *js)
{
    bool has_default = false;
    js_expand(js, bd_maybe(js->c) ? "switch (@x) {" : "switch (@n) {");
    js->context.may_break = true;
    BD_REPEAT(js->c, 0, 3) {
        size_t kind = WEIGHTED(js->c, 3, 1, has_default ? 0 : 2);
        js_expand(js, kind == 0 ? " case @i:" : kind == 1 ? " case @x:" : " default:");
        has_default |= kind == 2;
        statements(js, true);
    }
    bd_puts(js->out, " }");
}

static void try_statement(struct js *js)
{
    size_t kind = WEIGHTED(js->c, 3, 2, 1); /* catch, both, finally */
    struct js_context outer = js->context;
    js->context.may_throw |= kind < 2;
    js_expand(js, "try @S");
    js->context = outer;
    if (kind < 2) {
        bd_puts(js->out, " catch (");
        put_new_variable(js, JS_ANY, false);
        js_expand(js, ") @S");
        js->context = outer;
    }
    js_expand(js, kind > 0 ? " finally @S" : "");
}

static void labelled_block(struct js *js)
{
    put_label(js, false);
    js_block(js);
}

static void with_statement(struct js *js)
{
    js_expand(js, "with (@o) @S");
}

static void statement(struct js *js, bool is_in_block)
{
    enum { LEXICAL = 2, FUNCTION, FIRST_COMPOUND = 5 };
    static rule *const rules[] = {expression_statement, var_statement,    lexical_statement,
                                  function_statement,   jump_statement,   if_statement,
                                  loop_statement,       switch_statement, try_statement,
                                  labelled_block,       with_statement};
    BD_SPAN(js->c);
    struct js_context outer = js->context;
    bool is_top = js->statement_depth == 0;
    unsigned nests = must_be_simple(js) ? 0 : is_top ? 2 : 1;
    bool may_jump = outer.may_break || outer.may_return || outer.may_throw || outer.label_count;
    js->nodes++;
    size_t kind = WEIGHTED(js->c, 20, js->es5 ? 20 : 14, js->es5 ? 0 : 6,
                           is_in_block ? 0 : 3 * nests, may_jump ? 8 : 0, 3 * nests, 4 * nests,
                           nests, 2 * nests, nests / 2, outer.strict ? 0 : nests / 2);
    /* An exception would end the program, so most statements at the top catch their own. */
    bool catches = is_top && kind != LEXICAL && kind != FUNCTION && bd_chance(js->c, 0.8);
    bd_puts(js->out, catches ? "try { " : "");
    rules[kind](js);
    bd_puts(js->out, catches ? " } catch (e) {}" : "");
    if (kind >= FIRST_COMPOUND)
        js->context = outer;
}

void js_program(struct js *js)
{
    js->context.strict = bd_chance(js->c, 0.1);
    bd_puts(js->out, js->context.strict ? "\"use strict\";\n" : "");
    BD_REPEAT(js->c, 1, 8) {
        statement(js, false);
        bd_puts(js->out, "\n");
    }
}
