/* A generator spec: a generator that is picked at run time, with its options. Its text is what a
 * GENERATOR choice holds: a name or a grammar's path, and then each option as NAME=VALUE after a
 * NUL. */
#ifndef BEDIV_GENERATORS_SPEC_H
#define BEDIV_GENERATORS_SPEC_H

#include "base/error.h"
#include "bediv.h"
#include "case/choice.h"

#define DEFAULT_DAMAGE 0.05

enum generator_kind {
    GENERATOR_BYTES,
    GENERATOR_JS,
    GENERATOR_XML,
    GENERATOR_JSON,
    GENERATOR_GRAMMAR
};

struct generator_spec {
    struct view text;
    const char *name;
    enum generator_kind kind;

    bd_profile profile;
    bool es5;
    const char *root, *root_namespace, *start;
    unsigned max_depth;
    double damage;

    struct grammar *grammar; /* once it is loaded */
};

enum generator_kind spec_kind_of(const char *name);

/* A NUL must follow the text. The spec points into the text, which must outlast it. */
bool spec_parse(struct generator_spec *spec, struct view text, struct error *error);

void spec_format_help(struct text *out);

#endif
