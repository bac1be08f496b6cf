/* bd_xml: generates documents that are well-formed, namespaces included, and that refer to no
 * external entity. */
#include "generators/xml/xml.h"

#include "base/utf8.h"

enum {
    MAX_ELEMENTS = 300,
    MAX_ATTRIBUTES = 4,
    MAX_ENTITIES = 3,
};

/* The names that one start tag has used. */
struct tag {
    bd_slice attributes[MAX_ATTRIBUTES], prefixes[MAX_ATTRIBUTES + 2];
    size_t attribute_count, prefix_count;
};

static bd_slice word(const struct xml *xml)
{
    return emit_draw_word(xml->c, &xml->vocabulary);
}

static struct xml_name name(const struct xml *xml)
{
    return xmltext_name(xml->c, word(xml));
}

static bool add_once(bd_slice *names, size_t *count, bd_slice added)
{
    for (size_t i = 0; i < *count; i++)
        if (slice_equals(names[i], added))
            return false;
    names[(*count)++] = added;
    return true;
}

/* ---- Text ---- */

static void reference(const struct xml *xml, bd_buf *out)
{
    static const char *const references[] = {
        "&amp;", "&lt;",   "&gt;",   "&quot;",   "&apos;",   "&#32;",    "&#9;",      "&#10;",
        "&#xD;", "&#x85;", "&#233;", "&#x2028;", "&#xD7FF;", "&#xfffd;", "&#x10000;", "&#1114111;"};
    if (WEIGHTED(xml->c, 2, xml->entities ? 3 : 0)) {
        bd_puts(out, "&e");
        emit_number(out, bd_int(xml->c, 0, xml->entities - 1));
        bd_puts(out, ";");
    } else {
        bd_puts(out, BD_PICK(xml->c, references));
    }
}

static void text_part(struct xml *xml, bd_buf *out, enum xml_context context)
{
    static const char *const specials[] = {
        " ",  "",     "true", "false", "0.5",   "-1e9",   "NaN",       "1..2", "*",
        "/",  "a b",  "#id",  "a:b",   "é",     "日本語", "😀",         "\t\n", "2000-02-30",
        "[a", "%s%n", "\r\n", "]]>",   "a=1&b", "\"'<>&", "4294967296"};
    bd_case *c = xml->c;
    switch (WEIGHTED(c, 4, 3, 3, 2, 3)) {
    case 0:
        xmltext_put(out, word(xml), context);
        break;
    case 1:
        emit_number(out, bd_int64(c, INT64_MIN, INT64_MAX));
        break;
    case 2: {
        const char *special = BD_PICK(c, specials);
        xmltext_put(out, (bd_slice){special, strlen(special)}, context);
        break;
    }
    case 3:
        xmltext_put(out, bd_string(c, NULL, 1, 300), context);
        break;
    default:
        reference(xml, out);
    }
}

/* Documents tie their parts together by equal values, so an earlier one often comes again. */
void xml_put_text(struct xml *xml, bd_buf *out, enum xml_context context)
{
    BD_SPAN(xml->c);
    size_t kind = xml->paper ? 0 : WEIGHTED(xml->c, 10, xml->value_count ? 4 : 0, 2, 4);
    if (kind == 0) {
        bd_slice value = word(xml);
        xml->values[xml->value_count++ % REMEMBERED_VALUES] = value;
        xmltext_put(out, value, context);
    } else if (kind == 1) {
        int last = (int)MIN(xml->value_count, REMEMBERED_VALUES) - 1;
        xmltext_put(out, xml->values[bd_int(xml->c, 0, last)], context);
    } else if (kind == 2) {
        emit_number(out, bd_int(xml->c, -1, 10));
    } else {
        BD_REPEAT(xml->c, 1, 3)
            text_part(xml, out, context);
    }
}

static void wrapped_word(const struct xml *xml, const char *before, enum xml_context context,
                         const char *after)
{
    bd_puts(xml->out, before);
    xmltext_put(xml->out, word(xml), context);
    bd_puts(xml->out, after);
}

/* What XML's grammar calls Misc: white space, a comment or a processing instruction. */
static void misc(const struct xml *xml)
{
    size_t kind = bd_choose(xml->c, 3);
    if (kind == 0)
        bd_puts(xml->out, "\n  ");
    else
        wrapped_word(xml, kind == 1 ? "<!--" : "<?pi ", XML_COMMENT, kind == 1 ? "-->" : "?>");
}

/* ---- Tags ---- */

static void put_declaration(const struct xml *xml, bd_slice prefix, bd_slice uri)
{
    bd_puts(xml->out, prefix.size ? " xmlns:" : " xmlns");
    emit_slice(xml->out, prefix);
    bd_puts(xml->out, "=\"");
    xmltext_put(xml->out, uri, XML_QUOTED);
    bd_puts(xml->out, "\"");
}

/* Any prefix but the root's is declared on the tag that uses it. */
static void declare(const struct xml *xml, struct tag *tag, bd_slice prefix)
{
    bool is_declared = !prefix.size || slice_equals(prefix, SLICE("xml")) ||
                       (xml->root_namespace.size && slice_equals(prefix, xml->root.prefix));
    if (!is_declared && add_once(tag->prefixes, &tag->prefix_count, prefix))
        put_declaration(xml, prefix, SLICE("urn:example"));
}

static bd_slice other_prefix(bd_case *c)
{
    static const bd_slice prefixes[] = {{"p", 1}, {"q", 1}, {"ns", 2}};
    return BD_PICK(c, prefixes);
}

/* Two attributes never share a local name, whatever their namespaces. */
static void attribute(struct xml *xml, struct tag *tag)
{
    static const bd_slice reserved[] = {{"lang", 4}, {"space", 5}, {"base", 4}};
    static const char *const quotes[] = {"\"", "'"};
    bd_case *c = xml->c;
    size_t kind = xml->paper ? 0 : WEIGHTED(c, 46, 2, 2);
    struct xml_name qname =
        kind == 2 ? (struct xml_name){SLICE("xml"), BD_PICK(c, reserved)} : name(xml);
    if (kind == 1)
        qname.prefix = other_prefix(c);
    const char *quote = xml->paper ? quotes[0] : BD_PICK(c, quotes);
    bd_buf *out = xml->discard;
    if (add_once(tag->attributes, &tag->attribute_count, qname.local)) {
        out = xml->out;
        declare(xml, tag, qname.prefix);
    }
    bd_puts(out, " ");
    xmltext_put_name(out, qname);
    bd_puts(out, "=");
    bd_puts(out, quote);
    if (kind == 2 && slice_equals(qname.local, SLICE("space")))
        bd_puts(out, "preserve");
    else if (kind == 2)
        bd_puts(out, "en");
    else
        xml_put_text(xml, out, XML_QUOTED);
    bd_puts(out, quote);
}

/* An element below the root is in the root's namespace, unless its name has a prefix or a rare
 * choice gives it another. */
static struct xml_name open_tag(struct xml *xml, struct tag *tag, bool is_root)
{
    static const bd_slice uris[] = {{"", 0}, {"urn:other", 9}};
    struct xml_name qname = is_root && xml->has_root ? xml->root : name(xml);
    size_t kind = xml->paper || is_root ? 0 : WEIGHTED(xml->c, 47, 1, 1, 1);
    if (is_root)
        xml->root = qname;
    if (kind == 1)
        qname.prefix = other_prefix(xml->c);
    else if (kind == 0 && !qname.prefix.size && xml->root_namespace.size)
        qname.prefix = xml->root.prefix;
    bd_puts(xml->out, "<");
    xmltext_put_name(xml->out, qname);
    if (is_root && xml->root_namespace.size && !slice_equals(qname.prefix, SLICE("xml")))
        put_declaration(xml, qname.prefix, xml->root_namespace);
    declare(xml, tag, qname.prefix);
    if (kind == 2)
        put_declaration(xml, SLICE(""), BD_PICK(xml->c, uris));
    return qname;
}

/* ---- Elements ---- */

static void element(struct xml *xml, unsigned depth);

static void paper_content(struct xml *xml, unsigned depth)
{
    if (depth < xml->max_depth && bd_maybe(xml->c)) {
        BD_REPEAT(xml->c, 0, 4)
            element(xml, depth + 1);
    } else if (bd_maybe(xml->c)) {
        xml_put_text(xml, xml->out, XML_CONTENT);
    } else if (bd_maybe(xml->c)) {
        wrapped_word(xml, "<![CDATA[", XML_CDATA, "]]>");
    }
}

void xml_put_node(struct xml *xml, unsigned depth, bool may_nest)
{
    size_t kind = WEIGHTED(xml->c, 3, 1, 2, may_nest ? 4 : 0);
    if (kind == 0)
        xml_put_text(xml, xml->out, XML_CONTENT);
    else if (kind == 1)
        wrapped_word(xml, "<![CDATA[", XML_CDATA, "]]>");
    else if (kind == 2)
        misc(xml);
    else
        element(xml, depth + 1);
}

enum content { EMPTY, TEXT, CHILDREN, MIXED };

static void content(struct xml *xml, unsigned depth, enum content kind, bool may_nest)
{
    if (kind == TEXT) {
        xml_put_text(xml, xml->out, XML_CONTENT);
    } else if (kind == CHILDREN) {
        BD_REPEAT(xml->c, 1, bd_chance(xml->c, depth ? 0.01 : 0.2) ? 30 : 3)
            element(xml, depth + 1);
    } else {
        BD_REPEAT(xml->c, 0, 4)
            xml_put_node(xml, depth, may_nest);
    }
}

static void element(struct xml *xml, unsigned depth)
{
    bd_case *c = xml->c;
    BD_SPAN(c);
    struct tag tag;
    tag.attribute_count = tag.prefix_count = 0;
    struct xml_name qname = open_tag(xml, &tag, depth == 0);
    /* Most vocabularies allow few attributes on an element, so the default leans to few. */
    BD_REPEAT(c, 0, xml->paper ? 2 : bd_chance(c, 0.2) ? MAX_ATTRIBUTES : 1)
        attribute(xml, &tag);
    bool may_nest = depth < xml->max_depth && ++xml->elements < MAX_ELEMENTS;
    enum content kind = xml->paper ? MIXED
                                   : (enum content)WEIGHTED(c, 6, 3,
                                                            !may_nest ? 0
                                                            : depth   ? 8
                                                                      : 80,
                                                            2);
    if (kind == EMPTY) {
        bd_puts(xml->out, "/>");
        return;
    }
    bd_puts(xml->out, ">");
    if (xml->paper)
        paper_content(xml, depth);
    else
        content(xml, depth, kind, may_nest);
    bd_puts(xml->out, "</");
    xmltext_put_name(xml->out, qname);
    bd_puts(xml->out, ">");
}

/* ---- The prolog ---- */

static void entity_declaration(struct xml *xml)
{
    bd_puts(xml->out, "<!ENTITY e");
    emit_number(xml->out, xml->entities);
    wrapped_word(xml, " \"", XML_QUOTED, "");
    if (xml->entities && bd_maybe(xml->c))
        bd_puts(xml->out, "&e0;");
    bd_puts(xml->out, "\">");
    xml->entities++;
}

static void markup_declaration(struct xml *xml)
{
    static const char *const models[] = {" ANY>", " EMPTY>", " (#PCDATA)>", " (#PCDATA|a|b)*>",
                                         " (a,(b|c)+,d?)>"};
    static const char *const attributes[] = {" CDATA #IMPLIED>", " CDATA \"x\">", " ID #IMPLIED>",
                                             " NMTOKENS #REQUIRED>", " (a|b) #FIXED 'a'>"};
    size_t kind = WEIGHTED(xml->c, 1, 1, xml->entities < MAX_ENTITIES ? 3 : 0);
    if (kind == 2) {
        entity_declaration(xml);
        return;
    }
    bd_puts(xml->out, kind ? "<!ATTLIST " : "<!ELEMENT ");
    emit_slice(xml->out, name(xml).local);
    if (kind) {
        bd_puts(xml->out, " ");
        emit_slice(xml->out, name(xml).local);
    }
    bd_puts(xml->out, kind ? BD_PICK(xml->c, attributes) : BD_PICK(xml->c, models));
}

static void prolog(struct xml *xml)
{
    static const char *const declarations[] = {
        "<?xml version=\"1.0\"?>", "<?xml version='1.0' encoding='UTF-8'?>\n",
        "<?xml version=\"1.0\" encoding=\"utf-8\" standalone=\"yes\" ?>", UTF8_BYTE_ORDER_MARK};
    bd_case *c = xml->c;
    BD_SPAN(c);
    if (bd_chance(c, 0.2))
        bd_puts(xml->out, BD_PICK(c, declarations));
    if (bd_chance(c, 0.05))
        misc(xml);
    if (bd_chance(c, 0.08)) {
        bd_puts(xml->out, "<!DOCTYPE ");
        xmltext_put_name(xml->out, xml->root);
        bd_puts(xml->out, " [");
        BD_REPEAT(c, 0, 4)
            markup_declaration(xml);
        bd_puts(xml->out, "]>");
    }
}

static void document(struct xml *xml)
{
    if (!xml->paper) {
        /* A document type names the root, so that is drawn first. */
        xml->root = xml->has_root ? xml->root : name(xml);
        xml->has_root = true;
        prolog(xml);
    }
    element(xml, 0);
    if (!xml->paper && bd_chance(xml->c, 0.05))
        misc(xml);
}

static void take_root(struct xml *xml, const bd_xml_options *options)
{
    if (options->root_namespace)
        xml->root_namespace = (bd_slice){options->root_namespace, strlen(options->root_namespace)};
    if (slice_equals(xml->root_namespace, SLICE("http://www.w3.org/2000/xmlns/")) ||
        slice_equals(xml->root_namespace, SLICE("http://www.w3.org/XML/1998/namespace")))
        bd_impl_misuse(xml->c, "bd_xml: the namespace %s is reserved", options->root_namespace);
    if (!options->root)
        return;
    bd_slice given = {options->root, strlen(options->root)};
    xml->root = xmltext_name(xml->c, given);
    xml->has_root = true;
    xmltext_put_name(xml->discard, xml->root);
    if (!slice_equals(bd_buf_slice(xml->discard), given))
        bd_impl_misuse(xml->c, "bd_xml: the root \"%s\" is not an element's name", options->root);
}

bd_slice bd_xml(bd_case *c, const bd_xml_options *options)
{
    MSAN_IN_ENGINE;
    bd_xml_options chosen = options ? *options : (bd_xml_options){0};
    struct xml xml = {.c = c,
                      .out = bd_buf_new(c),
                      .discard = bd_buf_new(c),
                      .vocabulary = emit_vocabulary(chosen.words),
                      .paper = emit_check_paper(c, "bd_xml", chosen.profile),
                      .max_depth = emit_check_depth(c, "bd_xml", chosen.max_depth)};
    take_root(&xml, &chosen);
    if (emit_begin_document(c, "xml") == VERSION_OF_FILES)
        xml_put_file(&xml);
    else
        document(&xml);
    return emit_end(c, CALLER, "xml", xml.out);
}
