/* Reads back the JSON that bediv has written, however it has been laid out since. A value is a view
 * of its own text, and an empty view stands for one that is missing. The library can depend on no
 * parser, as that might be the very code under test. */
#ifndef BEDIV_BASE_JSON_H
#define BEDIV_BASE_JSON_H

#include "base/units.h"
#include "base/view.h"

enum { JSON_MAX_DEPTH = 32 };

/* The text's one value. It is missing unless all its strings and brackets close in order, and then
 * `line` gets the line on which the reading stopped. */
struct view json_root(struct view text, size_t *line);

struct view json_member(struct view object, const char *name);

/* These step through an array and an object: `rest` starts as the whole. A name keeps its escapes.
 */
bool json_next(struct view *rest, struct view *item);
bool json_next_member(struct view *rest, struct view *name, struct view *value);

/* What is between a string's quotes, with its escapes as they are. Empty for anything else. */
struct view json_unquoted(struct view value);

/* The same with its escapes undone, on the heap. It is UTF-8, but for text_json's lone surrogates.
 */
char *json_string(struct view value);

/* A number that is finite and not negative. */
bool json_number(struct view value, double *number);

/* An object's member, or 0 or an empty text if it is missing or is not of that kind. A label is cut
 * to fit. */
uint64_t json_count_in(struct view object, const char *name);
double json_number_in(struct view object, const char *name);
struct label json_label_in(struct view object, const char *name);

/* Writes a member after `before`. An empty string becomes null. */
void json_put_string(struct text *out, const char *before, const char *name, const char *string);

#endif
