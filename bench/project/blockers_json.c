/* All of JSON for cJSON, but for one of: objects, arrays, numbers, unicode-escapes. */
#include "left_out.h"

#include <cjson/cJSON.h>

enum { MAX_DEPTH = 4 };

static void put_value(bd_case *c, bd_buf *out, int depth);

static void put_blanks(bd_case *c, bd_buf *out)
{
    if (bd_chance(c, 0.2))
        put_text(c, out, "[ \\t\\r\\n]{1,3}");
}

static void put_string(bd_case *c, bd_buf *out)
{
    static const char *const pieces[] = {
        "[a-zA-Z0-9 _.é日😀]{1,8}",
        "\\\\[\"\\\\/bfnrt]",
        "\\\\u(00[0-9a-f]{2}|0[0-7][0-9A-F]{2}|[1-9a-cA-CeEfF][0-9a-fA-F]{3})",
        "\\\\u[dD][89abAB][0-9a-f]{2}\\\\u[dD][c-fC-F][0-9a-f]{2}",
    };
    unsigned escapes = has("unicode-escapes");
    bd_puts(out, "\"");
    BD_REPEAT(c, 0, 4)
        put_text(c, out, pieces[WEIGHTED(c, 4, 2, escapes, escapes)]);
    bd_puts(out, "\"");
}

static void put_collection(bd_case *c, bd_buf *out, int depth, bool is_object)
{
    const char *separator = "";
    bd_puts(out, is_object ? "{" : "[");
    put_blanks(c, out);
    BD_REPEAT(c, 0, 4) {
        bd_puts(out, separator);
        if (is_object) {
            put_blanks(c, out);
            put_string(c, out);
            put_blanks(c, out);
            bd_puts(out, ":");
        }
        put_value(c, out, depth + 1);
        separator = ",";
    }
    bd_puts(out, is_object ? "}" : "]");
}

static void put_value(bd_case *c, bd_buf *out, int depth)
{
    enum { WORD, NUMBER, STRING, ARRAY, OBJECT };
    BD_SPAN(c);
    unsigned nests = depth < MAX_DEPTH ? 2 : 0;
    size_t kind = WEIGHTED(c, 1, has("numbers"), 1, nests * has("arrays"), nests * has("objects"));
    put_blanks(c, out);
    if (kind == WORD)
        put_text(c, out, "null|true|false");
    else if (kind == NUMBER)
        put_text(c, out, "-?(0|[1-9][0-9]{0,18})(\\.[0-9]{1,18})?([eE][-+]?[0-9]{1,3})?");
    else if (kind == STRING)
        put_string(c, out);
    else
        put_collection(c, out, depth, kind == OBJECT);
    put_blanks(c, out);
}

BD_PROPERTY(parses, c)
{
    bd_buf *out = bd_buf_new(c);
    put_value(c, out, 0);
    bd_slice text = bd_buf_slice(out);
    bd_input(c, text.data, text.size);

    bd_begin(c);
    cJSON *value = cJSON_ParseWithOpts(text.data, NULL, true);
    bd_end(c);
    BD_DEFER(c, cJSON_Delete, value);
    BD_CHECK(c, value != NULL);
}
