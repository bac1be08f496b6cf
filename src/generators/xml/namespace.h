/* Most XML languages want their root in one namespace, which a dictionary for them names. */
#ifndef BEDIV_GENERATORS_XML_NAMESPACE_H
#define BEDIV_GENERATORS_XML_NAMESPACE_H

#include "bediv.h"
#include "case/dictionary.h"

/* Lists the URIs inside the words of a loaded dictionary. */
void namespace_collect(struct dictionary *words);

/* One of those in the case's words, or an empty string. */
const char *namespace_draw(bd_case *c);

#endif
