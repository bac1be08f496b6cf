/* A compiled pattern, as the language of the texts that match all of it. */
#ifndef BEDIV_GENERATORS_REGEX_REGEX_H
#define BEDIV_GENERATORS_REGEX_REGEX_H

#include "base/error.h"
#include "generators/regex/matcher.h"

struct regex {
    struct language language;
    struct node *tree;
    struct matcher *matcher;
    bool has_anchors;
    struct text simplest;
    size_t size; /* about how many bytes it takes */
};

/* Returns NULL if the pattern is refused. */
struct regex *regex_compile(const char *pattern, struct error *error);
void regex_free(struct regex *regex);

#endif
