/* What the two versions of bd_json share. json.c is the one for fresh cases, and file.c the one for
 * files. */
#ifndef BEDIV_GENERATORS_JSON_JSON_H
#define BEDIV_GENERATORS_JSON_JSON_H

#include "generators/emit.h"

struct json {
    bd_case *c;
    bd_buf *out;
    struct vocabulary vocabulary;
    unsigned max_depth, values;
    bool spaced;
};

void json_put_value(struct json *json, unsigned depth);
void json_put_file(struct json *json);

#endif
