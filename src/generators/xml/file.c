/* The version of bd_xml for files, which is reversible. It makes any document, of any depth and
 * with any names, blanks and quotes. Its new nodes mostly come from the version for fresh cases.
 *
 * A mutant stays well-formed. A token is only ever a text that may stand in its place. What is
 * harder to check is never edited: the prolog, namespace declarations and references to the
 * document's own entities. An attribute that its tag already has is left out, and a prefix that has
 * lost its declaration gets one. */
#include "generators/file_head.h"
#include "generators/xml/name_table.h"
#include "generators/xml/syntax.h"
#include "generators/xml/xml.h"

enum node_kind { TEXT, REFERENCE, CDATA, COMMENT, INSTRUCTION, GENERATED_NODE, ELEMENT };
enum attribute_kind { PLAIN, GENERATED_VALUE, WITH_REFERENCES, DECLARATION };

struct element {
    struct view name;
    uint32_t span;
    size_t outer_prefixes; /* the number that were declared around it */
    bool is_tag_open;      /* its start tag still lacks the > */
};

struct xml_file {
    struct reversible r;
    struct xml *fresh; /* NULL while it parses */
    STACK_OF(struct element) open;

    struct doctype_visitor doctype;
    struct name_table entities;

    STACK_OF(struct view) declared; /* the prefixes that are in scope */
    struct name_table scope;        /* how often each is in that list */

    /* Of the current start tag. */
    size_t tag;                   /* its number, from 1 */
    struct name_table attributes; /* the number of the last tag that had each */
    STACK_OF(struct view) used;   /* its prefixes */
    char quote[2];
};

static const struct xml_file *file_of(const struct reversible *r)
{
    return (const struct xml_file *)r;
}

/* ---- Pieces ---- */

static bool is_declaration(struct view text)
{
    return view_starts_with(text, "xmlns:") ||
           (view_starts_with(text, "xmlns") && syntax_name(text) == strlen("xmlns"));
}

static size_t scan_name(const struct reversible *r, struct view text)
{
    (void)r;
    return is_declaration(text) ? NO_PIECE : syntax_name(text);
}

static size_t scan_gap(const struct reversible *r, struct view text)
{
    (void)r;
    return view_count_blanks(text) ? view_count_blanks(text) : NO_PIECE;
}

static size_t scan_equals(const struct reversible *r, struct view text)
{
    (void)r;
    return syntax_equals(text);
}

static size_t scan_value(const struct reversible *r, struct view text)
{
    return syntax_text_before(text, file_of(r)->quote);
}

/* A mutant that has no entity to refer to gets no reference. */
static size_t scan_reference(const struct reversible *r, struct view text)
{
    const struct xml_file *self = file_of(r);
    struct view name;
    size_t size = syntax_reference(text, &name);
    bool is_known = self->doctype.has_unseen_declarations || name_table_get(&self->entities, name);
    return size != NO_PIECE && is_known ? size : r->c ? 0 : NO_PIECE;
}

static size_t scan_value_with_references(const struct reversible *r, struct view text)
{
    size_t at = 0;
    for (size_t size = 0;; at += size) {
        at += scan_value(r, view_skip(text, at));
        size = scan_reference(r, view_skip(text, at));
        if (!size || size == NO_PIECE)
            return at;
    }
}

static size_t scan_declaration(const struct reversible *r, struct view text)
{
    size_t name = is_declaration(text) ? syntax_name(text) : text.size;
    size_t equals = syntax_equals(view_skip(text, name));
    if (equals == NO_PIECE)
        return NO_PIECE;
    struct xml_file quoted = *file_of(r);
    size_t size = name + equals;
    quoted.quote[0] = text.data[size - 1];
    size += scan_value_with_references(&quoted.r, view_skip(text, size));
    return view_starts_with(view_skip(text, size), quoted.quote) ? size + 1 : NO_PIECE;
}

/* Nor may it complete the ]]> that an earlier text has begun. */
static size_t scan_text(const struct reversible *r, struct view text)
{
    bool is_after_bracket = r->c && r->out->data[r->out->size - 1] == ']';
    size_t size = syntax_text_before(text, "]]>");
    bool may_complete = view_starts_with(text, ">") || view_starts_with(text, "]>");
    return !size || (is_after_bracket && may_complete) ? NO_PIECE : size;
}

static size_t scan_cdata(const struct reversible *r, struct view text)
{
    (void)r;
    return syntax_characters_before(text, "]]>");
}

static size_t scan_comment(const struct reversible *r, struct view text)
{
    (void)r;
    return syntax_comment(text);
}

static size_t scan_instruction(const struct reversible *r, struct view text)
{
    (void)r;
    return syntax_instruction(text);
}

static size_t scan_misc(const struct reversible *r, struct view text)
{
    (void)r;
    return syntax_misc(text);
}

static size_t scan_doctype(const struct reversible *r, struct view text)
{
    (void)r;
    return view_starts_with(text, "<!DOCTYPE") ? syntax_doctype(text, &(struct doctype_visitor){0})
                                               : 0;
}

#define AS_IN_FILE "as in the file"

static size_t scan_origin(const struct reversible *r, struct view text)
{
    (void)r;
    return view_is(text, AS_IN_FILE) || view_is(text, "new") ? text.size : NO_PIECE;
}

// clang-format off
static const struct piece
    element_name = {CHOICE_TOKEN, "an element's name", scan_name, EXAMPLES("a")},
    attribute_name = {CHOICE_TOKEN, "an attribute's name", scan_name, EXAMPLES("a", "xml:lang", "xml:base")},
    value = {CHOICE_TOKEN, "a value", scan_value, EXAMPLES("", "0", "1", "-1", "&#10;", "é")},
    characters = {CHOICE_TOKEN, "text, or a declared entity", scan_text, EXAMPLES("a", "1", "&amp;", "é")},
    cdata = {CHOICE_TOKEN, "CDATA", scan_cdata, EXAMPLES("", "<&")},
    comment = {CHOICE_TOKEN, "a comment", scan_comment, EXAMPLES("")},
    instruction = {CHOICE_TOKEN, "an instruction's name", scan_instruction, EXAMPLES("a")},
    gap = {CHOICE_VERBATIM, "a blank or '>'", scan_gap, EXAMPLES(" ")},
    equals = {CHOICE_VERBATIM, "'=' and a quote", scan_equals, EXAMPLES("=\"")},
    reference = {CHOICE_VERBATIM, "a declared entity", scan_reference, EXAMPLES("")},
    value_with_references = {CHOICE_VERBATIM, "a value with entities", scan_value_with_references, EXAMPLES("")},
    declaration = {CHOICE_VERBATIM, "a namespace in quotes", scan_declaration, EXAMPLES("xmlns:a=\"urn:a\"")},
    origin = {CHOICE_VERBATIM, "an origin", scan_origin, EXAMPLES("new")},
    misc = {CHOICE_VERBATIM, "comments", scan_misc, EXAMPLES("")},
    doctype = {CHOICE_VERBATIM, "a whole document type", scan_doctype, EXAMPLES("")};
// clang-format on

/* Asked of something doubtful, which a file may have but a mutant must not gain. */
static bool is_from_file(struct reversible *r)
{
    return view_is(reversible_note(r, &origin, view_of(AS_IN_FILE)), AS_IN_FILE);
}

/* Only XML's fifth edition allows most letters in a name, and some parsers follow the fourth. */
static struct view take_name(struct reversible *r, const struct piece *piece)
{
    struct view text = reversible_piece(r, piece);
    bool is_safe = xmltext_has_common_letters((struct view){text.data, syntax_name(text)});
    return is_safe || is_from_file(r) ? text : view_of(piece->examples[0]);
}

/* ---- Namespaces ---- */

static struct view prefix_of(struct view name)
{
    const char *colon = memchr(name.data, ':', name.size);
    return (struct view){name.data, colon ? (size_t)(colon - name.data) : 0};
}

static void use_prefix_of(struct xml_file *self, struct view name)
{
    struct view prefix = prefix_of(name);
    if (prefix.size && !view_is(prefix, "xml"))
        STACK_PUSH(&self->r, self->used, prefix);
}

static void declare(struct xml_file *self, struct view prefix)
{
    STACK_PUSH(&self->r, self->declared, prefix);
    ++*name_table_at(&self->scope, &self->r, prefix);
}

/* A file may do without the declaration, as when its document type supplies that. */
static void declare_used_prefixes(struct xml_file *self)
{
    struct reversible *r = &self->r;
    for (; self->used.count; self->used.count--) {
        struct view prefix = self->used.items[self->used.count - 1];
        if (name_table_get(&self->scope, prefix))
            continue;
        declare(self, prefix);
        if (is_from_file(r))
            continue;
        reversible_puts(r, " xmlns:");
        reversible_put(r, prefix);
        reversible_puts(r, "=\"urn:example:");
        for (size_t i = 0; i < prefix.size; i++)
            emit_hex(r->out, (uint8_t)prefix.data[i], 2, false);
        reversible_puts(r, "\"");
    }
}

/* ---- Attributes ---- */

static enum attribute_kind attribute_ahead(struct xml_file *self)
{
    struct view text = view_skip_blanks(self->r.ahead);
    struct view rest = view_skip(text, syntax_name(text));
    size_t size = syntax_equals(rest);
    if (is_declaration(text) || size == NO_PIECE)
        return is_declaration(text) ? DECLARATION : PLAIN;
    self->quote[0] = rest.data[size - 1];
    rest = view_skip(rest, size);
    return scan_value(&self->r, rest) < scan_value_with_references(&self->r, rest) ? WITH_REFERENCES
                                                                                   : PLAIN;
}

static void put_value(struct xml_file *self, enum attribute_kind kind)
{
    struct reversible *r = &self->r;
    struct view opening = reversible_put_piece(r, &equals);
    self->quote[0] = opening.data[opening.size - 1];
    if (kind == GENERATED_VALUE)
        xml_put_text(self->fresh, r->out, XML_QUOTED);
    else
        reversible_put_piece(r, kind == PLAIN ? &value : &value_with_references);
    reversible_puts(r, self->quote);
}

/* Afterwards it is. */
static bool is_in_tag(struct xml_file *self, struct view name)
{
    size_t *last_tag = name_table_at(&self->attributes, &self->r, name);
    bool is_in = *last_tag == self->tag;
    *last_tag = self->tag;
    return is_in;
}

/* A parser that does not read the rest of the DTD takes such a namespace to be empty. */
static bool has_unseen_entity(const struct xml_file *self, struct view whole_declaration)
{
    struct xml_file seen = *self;
    seen.doctype.has_unseen_declarations = false;
    return scan_declaration(&seen.r, whole_declaration) == NO_PIECE;
}

static void put_attribute(struct xml_file *self)
{
    static const unsigned weights[] = {[PLAIN] = 40, [GENERATED_VALUE] = 20, 1, 1};
    struct reversible *r = &self->r;
    size_t start = r->c ? r->out->size : 0;
    size_t kind = reversible_weighted(r, weights, LENGTH(weights), attribute_ahead(self));
    reversible_put_piece(r, &gap);
    struct view whole =
        kind == DECLARATION ? reversible_piece(r, &declaration) : take_name(r, &attribute_name);
    struct view name = {whole.data, syntax_name(whole)};
    if (kind == DECLARATION && has_unseen_entity(self, whole) && !is_from_file(r)) {
        r->out->size = start;
        return;
    }
    bool is_repeated = is_in_tag(self, name);
    if (is_repeated)
        reversible_fail(r, "the tag has this attribute already");
    /* Two prefixes may stand for one namespace. */
    if (kind != DECLARATION && prefix_of(name).size &&
        is_in_tag(self, view_skip(name, prefix_of(name).size)))
        is_repeated |= !is_from_file(r);
    reversible_put(r, whole);
    if (kind == DECLARATION) {
        declare(self, view_skip(name, strlen("xmlns:")));
    } else {
        use_prefix_of(self, name);
        put_value(self, (enum attribute_kind)kind);
    }
    if (is_repeated && r->c)
        r->out->size = start;
}

/* ---- Elements ---- */

/* The element is left open. */
static void begin_element(struct xml_file *self)
{
    struct reversible *r = &self->r;
    struct element element = {.span = reversible_span(r, BD_IMPL_ORIGIN),
                              .outer_prefixes = self->declared.count,
                              .is_tag_open = true};
    reversible_puts(r, "<");
    element.name = take_name(r, &element_name);
    reversible_put(r, element.name);
    self->tag++;
    use_prefix_of(self, element.name);
    while (reversible_more(r, element.span, BD_IMPL_ORIGIN,
                           syntax_name(view_skip_blanks(r->ahead)) != NO_PIECE))
        put_attribute(self);
    declare_used_prefixes(self);
    reversible_put_piece(r, &piece_of_blanks);
    STACK_PUSH(r, self->open, element);
}

static void end_element(struct xml_file *self, struct element element)
{
    struct reversible *r = &self->r;
    while (self->declared.count > element.outer_prefixes)
        --*name_table_at(&self->scope, r, self->declared.items[--self->declared.count]);
    if (element.is_tag_open && !reversible_maybe(r, view_starts_with(r->ahead, ">"))) {
        reversible_puts(r, "/>");
        return;
    }
    reversible_puts(r, element.is_tag_open ? ">" : "");
    reversible_put_piece(r, &piece_of_blanks);
    reversible_puts(r, "</");
    reversible_put(r, element.name);
    reversible_put_piece(r, &piece_of_blanks);
    reversible_puts(r, ">");
}

static const struct {
    const char *before, *after;
    const struct piece *piece;
} leaves[] = {[TEXT] = {"", "", &characters},
              [REFERENCE] = {"", "", &reference},
              [CDATA] = {"<![CDATA[", "]]>", &cdata},
              [COMMENT] = {"<!--", "-->", &comment},
              [INSTRUCTION] = {"<?", "?>", &instruction}};

static enum node_kind node_ahead(struct view text)
{
    if (!view_starts_with(text, "<"))
        return view_starts_with(text, "&") && !syntax_text_before(text, "<") ? REFERENCE : TEXT;
    enum node_kind kind = CDATA;
    while (kind <= INSTRUCTION && !view_starts_with(text, leaves[kind].before))
        kind++;
    return kind <= INSTRUCTION ? kind : ELEMENT;
}

static void begin_node(struct xml_file *self)
{
    static const unsigned weights[] = {
        [TEXT] = 8, 1, 1, 1, 1, [GENERATED_NODE] = 16, [ELEMENT] = 4};
    struct reversible *r = &self->r;
    reversible_put_piece(r, &piece_of_blanks);
    size_t kind = reversible_weighted(r, weights, LENGTH(weights), node_ahead(r->ahead));
    if (kind == ELEMENT) {
        begin_element(self);
    } else if (kind == GENERATED_NODE) {
        xml_put_node(self->fresh, (unsigned)MIN(self->open.count, self->fresh->max_depth - 1),
                     true);
    } else {
        reversible_puts(r, leaves[kind].before);
        reversible_put(r,
                       (kind == INSTRUCTION ? take_name : reversible_piece)(r, leaves[kind].piece));
        reversible_puts(r, leaves[kind].after);
    }
}

static bool has_node_ahead(struct view text, bool is_tag_open)
{
    return (!is_tag_open || view_starts_with(text, ">")) &&
           !view_starts_with(view_skip_blanks(view_skip(text, is_tag_open)), "</");
}

/* Begins the next child of the innermost element, or ends that. */
static void continue_element(struct xml_file *self)
{
    struct reversible *r = &self->r;
    struct element *top = &self->open.items[self->open.count - 1];
    if (!reversible_more(r, top->span, BD_IMPL_ORIGIN,
                         has_node_ahead(r->ahead, top->is_tag_open))) {
        end_element(self, self->open.items[--self->open.count]);
        return;
    }
    reversible_puts(r, top->is_tag_open ? ">" : "");
    top->is_tag_open = false;
    begin_node(self);
}

/* ---- The document ---- */

static void add_entity(struct doctype_visitor *visitor, struct view name)
{
    struct xml_file *self =
        (struct xml_file *)((char *)visitor - offsetof(struct xml_file, doctype));
    *name_table_at(&self->entities, &self->r, name) = true;
}

/* Generated elements take the root's prefix. */
static void share_root(struct xml *fresh, struct view root)
{
    struct view prefix = prefix_of(root);
    fresh->root.prefix = fresh->root_namespace = (bd_slice){prefix.data, prefix.size};
}

static void put_file(struct xml_file *self)
{
    struct reversible *r = &self->r;
    const char *encoding = file_head_put(r, syntax_declaration);
    reversible_put_piece(r, &misc);
    self->doctype.entity = add_entity;
    syntax_doctype(reversible_put_piece(r, &doctype), &self->doctype);
    reversible_put_piece(r, &misc);
    uint32_t outer = reversible_current_span(r);
    begin_element(self);
    if (self->fresh)
        share_root(self->fresh, self->open.items[0].name);
    while (self->open.count)
        continue_element(self);
    reversible_close_to(r, outer);
    reversible_note_end(r);
    reversible_put_piece(r, &misc);
    file_head_encode(r, encoding);
}

void xml_put_file(struct xml *xml)
{
    put_file(&(struct xml_file){reversible_drawing(xml->c, xml->out), xml, .quote = "\""});
}

bool xml_parse_file(struct view text, struct parse_result *result)
{
    CLEANUP(arena_free) struct arena arena = {0};
    struct xml_file self = {reversible_parsing("xml", text, &arena, result), .quote = "\""};
    put_file(&self);
    return reversible_finish(&self.r);
}
