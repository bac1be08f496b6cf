#include "generators/js/js.h"

enum { VERSION = 1, MAX_NODES = 400 };

void js_put_name(struct js *js, unsigned number)
{
    bd_puts(js->out, "v");
    emit_number(js->out, number);
}

unsigned js_put_new_name(struct js *js)
{
    js_put_name(js, js->names);
    return js->names++;
}

void js_declare(struct js *js, unsigned number, enum js_type type, bool is_constant)
{
    if (js->context.variable_count < JS_MAX_VARIABLES)
        js->variables[js->context.variable_count++] =
            (struct js_variable){number, type, is_constant};
}

/* Any variable can be read as JS_ANY, but one of a known type is only ever given that type. */
static bool fits(const struct js_variable *variable, enum js_type type, bool to_assign)
{
    if (to_assign)
        return variable->type == type && !variable->is_constant;
    return variable->type == type || type == JS_ANY;
}

size_t js_count_variables(const struct js *js, enum js_type type, bool to_assign)
{
    size_t count = 0;
    for (size_t i = 0; i < js->context.variable_count; i++)
        count += fits(&js->variables[i], type, to_assign);
    return count;
}

/* Counted from the innermost, so a subtree that moves elsewhere keeps its own variables. */
void js_put_variable(struct js *js, enum js_type type, bool to_assign)
{
    int skip = bd_int(js->c, 0, (int)js_count_variables(js, type, to_assign) - 1);
    for (size_t i = js->context.variable_count; i-- > 0;)
        if (fits(&js->variables[i], type, to_assign) && skip-- == 0)
            js_put_name(js, js->variables[i].number);
}

bool js_must_finish(const struct js *js)
{
    return js->nodes >= MAX_NODES;
}

bd_slice bd_js(bd_case *c, const bd_js_options *options)
{
    MSAN_IN_ENGINE;
    bd_js_options chosen = options ? *options : (bd_js_options){0};
    bd_buf *out = bd_buf_new(c);
    emit_begin(c, "js", VERSION);
    if (emit_check_paper(c, "bd_js", chosen.profile))
        js_paper(c, out, chosen.es5);
    else
        js_program(&(struct js){.c = c, .out = out, .es5 = chosen.es5});
    return emit_end(c, CALLER, "js", out);
}
