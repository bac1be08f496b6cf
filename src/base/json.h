/* Reads back the JSON that bediv has written, however it has been laid out since. A value is a view
 * of its own text, and an empty view stands for one that is missing. The library can depend on no
 * parser, as that might be the very code under test. */
#ifndef BEDIV_BASE_JSON_H
#define BEDIV_BASE_JSON_H

#include "base/view.h"

enum { JSON_MAX_DEPTH = 32 };

/* The text's one value. It is missing unless all its strings and brackets close in order. */
struct view json_root(struct view text);

struct view json_member(struct view object, const char *name);

/* Steps through an array: `rest` starts as the array itself. */
bool json_next(struct view *rest, struct view *item);

/* What is between a string's quotes, with its escapes as they are. Empty for anything else. */
struct view json_unquoted(struct view value);

/* A number that is finite and not negative. */
bool json_number(struct view value, double *number);

#endif
