/* A list of strings on the heap, which it owns. The zero value is empty. */
#ifndef BEDIV_BASE_STRINGS_H
#define BEDIV_BASE_STRINGS_H

#include "base/text.h"

struct strings {
    char **items;
    size_t count;
};

/* Takes over `string`, which is on the heap. */
void strings_add(struct strings *list, char *string);
void strings_add_all(struct strings *list, const struct strings *others); /* copies them */
bool strings_have(const struct strings *list, const char *string);

/* Adds each after a blank, as one word for a shell. A NULL, as for exec, ends them. */
void strings_format_shell(const struct strings *list, struct text *out);

/* Moves all but the first `skipped` into a new list. */
struct strings strings_take(struct strings *list, size_t skipped);
void strings_free(struct strings *list);

#endif
