/* A generator that is picked at run time, with its options. Its text is what a GENERATOR choice
 * holds: a name or a grammar's path, and then each option as NAME=VALUE after a NUL. */
#ifndef BEDIV_RECIPE_H
#define BEDIV_RECIPE_H

#include "base/lines.h"
#include "bediv.h"

#define RECIPE_BYTES "bytes"

enum maker { MAKER_BYTES, MAKER_JS, MAKER_XML, MAKER_JSON, MAKER_GRAMMAR };

struct recipe {
    struct view text;
    const char *name;
    enum maker maker;

    bd_profile profile;
    bool es5;
    const char *root, *root_namespace, *start;
    unsigned max_depth;
    double damage;

    struct grammar *grammar; /* once it is loaded */
};

enum maker recipe_maker(const char *name);

/* A NUL must follow the text, which the recipe then borrows. */
bool recipe_parse(struct recipe *recipe, struct view text, struct error *error);

void recipe_format_help(struct text *out);

#endif
