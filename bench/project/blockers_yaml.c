/* YAML for libyaml's loader, but for one of: anchors, tags, directives, block-scalars,
 * quoted-scalars, flow-collections, block-sequences. */
#include "left_out.h"

#include <yaml.h>

enum { MAX_DEPTH = 4 };

#define WORDS "[a-zA-Zé日][a-z0-9é😀./-]{0,6}( [a-z]{1,5}){0,2}"

struct document {
    bd_case *c;
    bd_buf *out;
    size_t anchors;
    bool has_handle; /* !e! */
};

static void put(struct document *d, const char *pattern)
{
    put_text(d->c, d->out, pattern);
}

static void put_properties(struct document *d)
{
    if (WEIGHTED(d->c, 4, has("anchors")))
        bd_printf(d->out, " &a%zu", d->anchors++);
    if (WEIGHTED(d->c, 4, has("tags")))
        put(d, d->has_handle && bd_maybe(d->c)
                   ? " !e![a-z]{1,5}"
                   : " (!|!!?[a-z]{1,5}(%41|%C3%A9)?|!<tag:[a-z,:]{1,8}>)");
}

static bool put_alias(struct document *d)
{
    if (!d->anchors || !bd_chance(d->c, 0.2))
        return false;
    bd_printf(d->out, " *a%zu ", bd_choose(d->c, d->anchors));
    return true;
}

static void put_scalar(struct document *d)
{
    static const char *const styles[] = {
        " " WORDS,
        " '(" WORDS "|''| ){0,3}'",
        " \"(" WORDS "| |\\\\[0abtnvfre \"/\\\\N_LP]|\\\\(x|u00|u20|U0001f6)[0-9a-f]{2}){0,3}\"",
    };
    put(d, styles[WEIGHTED(d->c, 3, has("quoted-scalars"), has("quoted-scalars"))]);
}

static void put_flow_collection(struct document *d, int depth)
{
    BD_SPAN(d->c);
    bool is_mapping = bd_maybe(d->c);
    const char *separator = "";
    bd_puts(d->out, is_mapping ? " {" : " [");
    BD_REPEAT(d->c, 0, 3) {
        bd_puts(d->out, separator);
        separator = ",";
        if (bd_chance(d->c, is_mapping ? 0.9 : 0.1)) {
            put_scalar(d);
            bd_puts(d->out, ":");
        }
        if (put_alias(d))
            continue;
        put_properties(d);
        if (depth < MAX_DEPTH && bd_chance(d->c, 0.3))
            put_flow_collection(d, depth + 1);
        else
            put_scalar(d);
    }
    bd_puts(d->out, is_mapping ? " }" : " ]");
}

static void put_block_scalar(struct document *d, int depth)
{
    put(d, " [|>][-+]?( # a)?\\n");
    BD_REPEAT(d->c, 1, 3) {
        bd_printf(d->out, "%*s", 2 * depth + 2, "");
        put(d, WORDS "\\n{1,2}");
    }
}

/* It follows a `:`, a `-` or the document's start, and ends its last line. */
static void put_node(struct document *d, int depth)
{
    enum { SCALAR, FLOW, BLOCK_SCALAR, SEQUENCE, MAPPING };
    BD_SPAN(d->c);
    if (put_alias(d)) {
        bd_puts(d->out, "\n");
        return;
    }
    unsigned nests = depth < MAX_DEPTH ? 2 : 0;
    size_t kind = WEIGHTED(d->c, 3, has("flow-collections"), has("block-scalars"),
                           nests * has("block-sequences"), nests);
    put_properties(d);
    if (kind == BLOCK_SCALAR) {
        put_block_scalar(d, depth);
        return;
    }
    if (kind == SCALAR)
        put_scalar(d);
    else if (kind == FLOW)
        put_flow_collection(d, depth);
    put(d, "( # [a-z ]{0,5})?\\r?\\n");
    if (kind < SEQUENCE)
        return;
    BD_REPEAT(d->c, 1, 3) {
        bd_printf(d->out, "%*s", 2 * depth, "");
        put(d, kind == SEQUENCE ? "-" : WORDS ":");
        put_node(d, depth + 1);
    }
}

BD_PROPERTY(parses, c)
{
    struct document d = {.c = c, .out = bd_buf_new(c)};
    if (WEIGHTED(c, 3, has("directives")))
        put(&d, "%YAML 1\\.[12]\\n");
    d.has_handle = WEIGHTED(c, 3, has("directives") && has("tags"));
    if (d.has_handle)
        put(&d, "%TAG !e! tag:[a-z]{1,5},2000:\\n");
    bd_puts(d.out, "---");
    put_node(&d, 0);
    put(&d, "(\\.\\.\\.\\n)?");
    bd_slice text = bd_buf_slice(d.out);
    bd_input(c, text.data, text.size);

    yaml_parser_t *parser = BD_NEW(c, yaml_parser_t);
    yaml_document_t *document = BD_NEW(c, yaml_document_t);
    BD_CHECK(c, yaml_parser_initialize(parser));
    BD_DEFER(c, yaml_parser_delete, parser);
    yaml_parser_set_input_string(parser, (const unsigned char *)text.data, text.size);
    bd_begin(c);
    bool is_valid = yaml_parser_load(parser, document);
    bd_end(c);
    BD_CHECK(c, is_valid);
    yaml_document_delete(document);
}
