/* Turns any bytes into a name or into text that is well-formed where it stands. What XML cannot
 * hold is left out. */
#ifndef BEDIV_GENERATORS_XML_XMLTEXT_H
#define BEDIV_GENERATORS_XML_XMLTEXT_H

#include "generators/emit.h"

struct xml_name {
    bd_slice prefix, local; /* the prefix may be empty */
};

/* Neither part is ever "xmlns". */
struct xml_name xmltext_name(bd_case *c, bd_slice word);
void xmltext_put_name(bd_buf *out, struct xml_name name);

/* Whether all that it has beyond ASCII are letters in every edition of XML 1.0. */
bool xmltext_has_common_letters(struct view name);

enum xml_context {
    XML_CONTENT,
    XML_QUOTED, /* an attribute's value, or an entity's */
    XML_CDATA,
    XML_COMMENT, /* a comment, or a processing instruction */
};

void xmltext_put(bd_buf *out, bd_slice text, enum xml_context context);

static inline bool slice_equals(bd_slice a, bd_slice b)
{
    return a.size == b.size && (!a.size || memcmp(a.data, b.data, a.size) == 0);
}

#define SLICE(literal) ((bd_slice){literal, sizeof(literal) - 1})

#endif
