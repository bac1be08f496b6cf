/* Draws the namespace of an XML document's root from the URIs in the dictionary. Most XML languages
 * need their root in one namespace, and a dictionary for such a language names it. */
#ifndef BEDIV_GENERATORS_XML_NAMESPACE_H
#define BEDIV_GENERATORS_XML_NAMESPACE_H

#include "bediv.h"
#include "case/dictionary.h"

/* Lists the URIs inside the words of a loaded dictionary. */
void namespace_collect(struct dictionary *words);

/* Draws one of those URIs from the case's dictionary, or an empty string. */
const char *namespace_draw(bd_case *c);

#endif
