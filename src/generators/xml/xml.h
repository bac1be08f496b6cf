/* What the two versions of bd_xml share. xml.c is the one for fresh cases, and file.c the one for
 * files. */
#ifndef BEDIV_GENERATORS_XML_XML_H
#define BEDIV_GENERATORS_XML_XML_H

#include "generators/xml/xmltext.h"

enum { REMEMBERED_VALUES = 8 };

struct xml {
    bd_case *c;
    bd_buf *out;
    bd_buf *discard; /* takes an attribute whose name its element already has */
    struct vocabulary vocabulary;
    bool paper;
    unsigned max_depth, elements;
    bool has_root;
    struct xml_name root;
    bd_slice root_namespace; /* if it is not empty, the root's prefix is declared */
    int entities;
    bd_slice values[REMEMBERED_VALUES];
    size_t value_count;
};

void xml_put_text(struct xml *xml, bd_buf *out, enum xml_context context);

/* Any child of an element at that depth. */
void xml_put_node(struct xml *xml, unsigned depth, bool may_nest);

void xml_put_file(struct xml *xml);

#endif
