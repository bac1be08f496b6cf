/* Most XML languages want their root in one namespace, which a dictionary for them names. */
#ifndef BEDIV_NAMESPACE_H
#define BEDIV_NAMESPACE_H

#include "bediv.h"

/* One of the URIs inside the case's words, or an empty string. */
const char *namespace_draw(bd_case *c);

#endif
