/* XML for expat, with namespaces and an internal DTD, but for one of: cdata, comments,
 * instructions, character-references, doctype. A document is in UTF-8, or in UTF-16 either way
 * round. No free text has a <, an & or a quote. */
#include "../subjects/subject.h"
#include "left_out.h"

#include <iconv.h>

enum { MAX_DEPTH = 4 };

/* No name starts with "xml", and none has a digit, so a number after it makes it unique. */
#define NAME "[a-wA-W_é日][a-z._é日-]{0,4}"
#define TEXT "[a-zA-Z0-9 \\t\\r\\n.,;=é日😀]{1,12}"

struct document {
    bd_case *c;
    bd_buf *out;
    bool has_entities; /* e0 and e1 are text, and e2 is an element */
};

static void put(struct document *d, const char *pattern)
{
    put_text(d->c, d->out, pattern);
}

static void put_characters(struct document *d)
{
    static const char *const pieces[] = {TEXT, "&(lt|gt|amp|apos|quot);",
                                         "&#(10|32|[4-9][0-9]{1,3}|x[4-9a-cA-C][0-9a-f]{1,3});",
                                         "&e[01];"};
    put(d, pieces[WEIGHTED(d->c, 4, 1, has("character-references"), d->has_entities)]);
}

static void put_value(struct document *d)
{
    const char *quote = bd_maybe(d->c) ? "'" : "\"";
    bd_puts(d->out, quote);
    BD_REPEAT(d->c, 0, 3)
        put_characters(d);
    bd_puts(d->out, quote);
}

/* What may stand anywhere between other markup. */
static void put_miscellany(struct document *d)
{
    static const char *const pieces[] = {"[ \\t\\r\\n]{1,3}", "<!--(-?" TEXT "){0,2}-->",
                                         "<\\?" NAME "( (\\??" TEXT "){0,2})?\\?>"};
    put(d, pieces[WEIGHTED(d->c, 1, has("comments"), has("instructions"))]);
}

static void put_content_model(struct document *d, int depth)
{
    BD_SPAN(d->c);
    if (depth == 0 || (depth < MAX_DEPTH && bd_chance(d->c, 0.3))) {
        const char *separator = bd_maybe(d->c) ? "," : " | ";
        bd_puts(d->out, "(");
        put_content_model(d, depth + 1);
        BD_REPEAT(d->c, 0, 2) {
            bd_puts(d->out, separator);
            put_content_model(d, depth + 1);
        }
        bd_puts(d->out, ")");
    } else {
        put(d, NAME);
    }
    put(d, "[?*+]?");
}

#define EXTERNAL "(SYSTEM|PUBLIC \"[a-zA-Z0-9 /-]{0,8}\") '[a-z./]{0,8}'"

static void put_declaration(struct document *d)
{
    static const char *const declarations[] = {
        "<!ELEMENT " NAME " (EMPTY|ANY|\\(#PCDATA\\)|\\(#PCDATA(\\|" NAME "){0,3}\\)\\*)>",
        "<!ATTLIST (a|b|p:a)( (p:)?" NAME "[0-2] (CDATA|ID|IDREFS?|ENTITY|ENTITIES|NMTOKENS?|"
        "(NOTATION )?\\(a(\\|b)?\\)) (#IMPLIED|#REQUIRED|(#FIXED )?'" TEXT "')){0,3}>",
        "<!NOTATION " NAME " (" EXTERNAL "|PUBLIC 'a')>",
        "<!ENTITY " NAME " " EXTERNAL "( NDATA " NAME ")?>",
        "<!ENTITY % " NAME " (" EXTERNAL "|'" TEXT "')>",
        "<!ENTITY % p0 '<!ELEMENT a ANY>'>%p0;",
    };
    BD_SPAN(d->c);
    size_t kind = WEIGHTED(d->c, 4, 1, 1, 1);
    if (kind == 0) {
        put(d, declarations[bd_choose(d->c, sizeof declarations / sizeof *declarations)]);
    } else if (kind == 1) {
        put(d, "<!ELEMENT " NAME " ");
        put_content_model(d, 0);
        bd_puts(d->out, ">");
    } else if (kind == 2) {
        put(d, "<!ENTITY " NAME " ");
        put_value(d);
        bd_puts(d->out, ">");
    } else {
        put_miscellany(d);
    }
}

static void put_doctype(struct document *d)
{
    put(d, "<!DOCTYPE " NAME "( " EXTERNAL ")?");
    if (bd_chance(d->c, 0.8)) {
        put(d, " \\[<!ENTITY e0 '" TEXT "'><!ENTITY e1 'a&e0;'><!ENTITY e2 '<a>&e1;</a>'>");
        d->has_entities = true;
        BD_REPEAT(d->c, 0, 6)
            put_declaration(d);
        bd_puts(d->out, "]");
    }
    bd_puts(d->out, ">");
}

static void put_attributes(struct document *d, int depth)
{
    int count = 0;
    if (depth == 0 || bd_chance(d->c, 0.2))
        put(d, " xmlns:p='urn:[a-z]{1,40}'( xmlns='[a-z:/]{0,8}')?");
    BD_REPEAT(d->c, 0, 20) {
        put(d, "[ \\n](p:|xml:)?" NAME);
        bd_printf(d->out, "%d", count++);
        put(d, " ?= ?");
        put_value(d);
    }
}

static void put_element(struct document *d, int depth)
{
    enum { CHARACTERS, ELEMENT, MISCELLANY, CDATA, ENTITY };
    BD_SPAN(d->c);
    bd_slice name = bd_regex(d->c, "(p:)?(a|b|" NAME "|[a-w]{30,40})");
    bd_printf(d->out, "<%s", name.data);
    put_attributes(d, depth);
    if (bd_chance(d->c, 0.3)) {
        put(d, " ?/>");
        return;
    }
    put(d, " ?>");
    BD_REPEAT(d->c, 0, 4) {
        size_t kind =
            WEIGHTED(d->c, 3, depth < MAX_DEPTH ? 3 : 0, 2, has("cdata"), d->has_entities);
        if (kind == CHARACTERS)
            put_characters(d);
        else if (kind == ELEMENT)
            put_element(d, depth + 1);
        else if (kind == MISCELLANY)
            put_miscellany(d);
        else
            put(d, kind == CDATA ? "<!\\[CDATA\\[(\\]{0,2}" TEXT "){0,2}\\]\\]>" : "&e2;");
    }
    bd_printf(d->out, "</%s", name.data);
    put(d, " ?>");
}

static bd_slice in_utf16(bd_case *c, bd_slice text, const char *encoding)
{
    iconv_t converter = iconv_open(encoding, "UTF-8");
    BD_CHECK(c, converter != (iconv_t)-1);
    BD_DEFER(c, iconv_close, converter);
    size_t room = 2 * text.size;
    char *from = (char *)text.data, *start = bd_alloc(c, room), *to = start;
    BD_CHECK(c, iconv(converter, &from, &text.size, &to, &room) == 0);
    return (bd_slice){start, (size_t)(to - start)};
}

static bd_slice generate(bd_case *c)
{
    static const char *const encodings[] = {"UTF-8", "UTF-16LE", "UTF-16BE"};
    struct document d = {.c = c, .out = bd_buf_new(c)};
    size_t encoding = WEIGHTED(c, 4, 1, 1);
    if (encoding > 0 || bd_chance(c, 0.1))
        bd_puts(d.out, "\xef\xbb\xbf");
    if (bd_maybe(c)) {
        bd_puts(d.out, "<?xml version='1.0'");
        if (bd_maybe(c))
            bd_printf(d.out, " encoding='%s'", encodings[encoding]);
        put(&d, "( standalone='(yes|no)')? ?\\?>");
    }
    BD_REPEAT(c, 0, 2)
        put_miscellany(&d);
    if (WEIGHTED(c, 1, has("doctype")))
        put_doctype(&d);
    BD_REPEAT(c, 0, 2)
        put_miscellany(&d);
    put_element(&d, 0);
    BD_REPEAT(c, 0, 2)
        put_miscellany(&d);
    bd_slice text = bd_buf_slice(d.out);
    return encoding == 0 ? text : in_utf16(c, text, encodings[encoding]);
}

BD_PROPERTY(parses, c)
{
    bd_slice text = generate(c);
    bd_input(c, text.data, text.size);
    void *parser = subject.open();
    BD_CHECK(c, parser != NULL);
    BD_DEFER(c, subject.close, parser);

    bd_begin(c);
    bool is_valid = subject.run(parser, text.data, text.size);
    bd_end(c);
    BD_CHECK(c, is_valid);
}
