/* What the files of bd_js share. The default profile writes programs that always parse and mostly
 * run: it tracks what is in scope and where a jump may stand, and it generates each expression for
 * a wanted type. paper.c has the other profile. */
#ifndef BEDIV_GENERATORS_JS_JS_H
#define BEDIV_GENERATORS_JS_JS_H

#include "generators/emit.h"

/* The types that came after ES5 are last. */
enum js_type {
    JS_NUMBER,
    JS_STRING,
    JS_BOOLEAN,
    JS_ARRAY,
    JS_OBJECT,
    JS_FUNCTION,
    JS_REGEXP,
    JS_DATE,
    JS_ANY,
    JS_COLLECTION,
    JS_TYPED_ARRAY,
    JS_ITERATOR,
    JS_PROMISE,
    JS_BIGINT,
    JS_TYPE_COUNT
};

/* The letters that stand for the types in a pattern, in the same order. */
#define JS_TYPE_LETTERS "nsbaofrdxctgpz"

enum { JS_MAX_VARIABLES = 64, JS_MAX_LABELS = 8 };

struct js_variable {
    unsigned number; /* its name is v and this number, which is unique in the program */
    enum js_type type;
    bool is_constant;
};

/* What is allowed at the current point of the program. A function starts a new context, and a block
 * restores the old one at its end. */
struct js_context {
    size_t variable_count;
    struct js_label {
        unsigned number;
        bool is_loop;
    } labels[JS_MAX_LABELS];
    size_t label_count;
    bool strict, may_return, may_break, may_continue, may_throw;
    bool has_arguments, may_yield, may_await;
};

struct js {
    bd_case *c;
    bd_buf *out;
    bool es5;
    struct js_variable variables[JS_MAX_VARIABLES];
    struct js_context context;
    unsigned names; /* given out so far */
    unsigned statement_depth, expression_depth;
    unsigned nodes; /* generated so far; past a limit, only leaves are added */
};

/* Writes a pattern, which is JavaScript in which @ and a letter stand for something generated:
 *
 *     a letter of JS_TYPE_LETTERS   an expression of that type
 *     i   a small integer           k   a property's name       K   a property's key, as a value
 *     A   arguments or elements     M   an object's members     R   a regular expression's literal
 *     F   a function's literal      S   a block                 C   a class
 *     [one two three]               one of these, as a value choice */
void js_expand(struct js *js, const char *pattern);

/* Each expression can be followed by a dot, and none starts with a brace or with `function`. */
void js_expression(struct js *js, enum js_type type);
enum js_type js_some_type(struct js *js);
void js_literal(struct js *js, enum js_type type);
void js_regexp(struct js *js);

struct js_patterns {
    const char *const *items;
    size_t count;
};

/* The operators and built-in calls that give a type: those of ES5 or, with `modern`, those of later
 * editions. */
struct js_patterns js_library(enum js_type type, bool modern);

void js_program(struct js *js);
void js_block(struct js *js);

enum js_function_kind { JS_PLAIN, JS_ARROW, JS_GENERATOR, JS_ASYNC };

/* From the opening parenthesis of the parameters to the end of the body. */
void js_function_rest(struct js *js, enum js_function_kind kind, size_t min_parameters,
                      size_t max_parameters);
void js_function(struct js *js);
void js_class(struct js *js);

/* Scopes. js_put_variable picks among those that js_count_variables counts. */
unsigned js_put_new_name(struct js *js);
void js_put_name(struct js *js, unsigned number);
void js_declare(struct js *js, unsigned number, enum js_type type, bool is_constant);
size_t js_count_variables(const struct js *js, enum js_type type, bool to_assign);
void js_put_variable(struct js *js, enum js_type type, bool to_assign);

bool js_must_finish(const struct js *js);

void js_paper(bd_case *c, bd_buf *out, bool es5);

#endif
