/* The syntax of XML 1.0's smaller parts, in UTF-8. Each function gives the size of the longest
 * start of a text that is such a part, or SIZE_MAX if there is none. */
#ifndef BEDIV_GENERATORS_XML_SYNTAX_H
#define BEDIV_GENERATORS_XML_SYNTAX_H

#include "base/view.h"

/* A name, which may have one prefix. */
size_t syntax_name(struct view text);

/* Characters up to the first `end`. */
size_t syntax_characters_before(struct view text, const char *end);

/* Characters up to `end` or any markup, with references to characters and to the five entities that
 * every document has. */
size_t syntax_text_before(struct view text, const char *end);

/* A reference to any entity. It sets that one's name. */
size_t syntax_reference(struct view text, struct view *name);

/* What is between `<!--` and `-->`, and between `<?` and `?>`. */
size_t syntax_comment(struct view text);
size_t syntax_instruction(struct view text);

/* `=`, with any blanks around it and the quote that follows. */
size_t syntax_equals(struct view text);

/* Any blanks, comments and processing instructions. */
size_t syntax_misc(struct view text);

/* As a declaration_scanner, for `<?xml ... ?>`. */
size_t syntax_declaration(struct view text, struct view *encoding);

/* A document type, of which only the brackets and the quotes are checked. */
struct doctype_visitor {
    void (*entity)(struct doctype_visitor *visitor, struct view name); /* optional */
    bool has_unseen_declarations; /* it refers to an external subset, or to a parameter entity */
};

size_t syntax_doctype(struct view text, struct doctype_visitor *visitor);

#endif
