/* Generates JavaScript's regular expression literals. Each is valid under the u flag too, and uses
 * nothing newer than ES5 if that is asked for. */
#include "generators/js/js.h"

enum { MAX_DEPTH = 2 };

struct regexp {
    struct js *js;
    int groups;
};

static void alternatives(struct regexp *regexp, unsigned depth);

static void character_class(struct js *js)
{
    static const char *const openings[] = {"[", "[^"};
    // clang-format off
    static const char *const items[] = {
        "a", "b", "a-z", "A-Z", "0-9", "\\d", "\\W", "\\s", "\\b", "\\]", "_", "\\\\",
        "\\x00-\\x1f", ".", "\\u00c0-\\u00ff", "\\u0100-\\u017f",
    };
    // clang-format on
    bd_puts(js->out, BD_PICK(js->c, openings));
    BD_REPEAT(js->c, 1, 3)
        bd_puts(js->out, BD_PICK(js->c, items));
    bd_puts(js->out, "]");
}

static void group(struct regexp *regexp, unsigned depth)
{
    struct js *js = regexp->js;
    size_t kind = WEIGHTED(js->c, 2, 4, js->es5 ? 0 : 1);
    bd_puts(js->out, kind == 0 ? "(?:" : kind == 1 ? "(" : "(?<");
    if (kind == 2) {
        js_put_new_name(js);
        bd_puts(js->out, ">");
    }
    regexp->groups += kind > 0;
    alternatives(regexp, depth + 1);
    bd_puts(js->out, ")");
}

static void assertion(struct regexp *regexp, unsigned depth)
{
    static const char *const anchors[] = {"^", "$", "\\b", "\\B"};
    static const char *const looks[] = {"(?=", "(?!", "(?<=", "(?<!"};
    struct js *js = regexp->js;
    if (depth < MAX_DEPTH && bd_maybe(js->c)) {
        bd_puts(js->out, looks[bd_int(js->c, 0, js->es5 ? 1 : 3)]);
        alternatives(regexp, depth + 1);
        bd_puts(js->out, ")");
    } else {
        bd_puts(js->out, BD_PICK(js->c, anchors));
    }
}

/* No atom starts with a digit, which would lengthen a back reference before it. */
static void term(struct regexp *regexp, unsigned depth)
{
    static const char *const atoms[] = {"a",   "b",    ".",   "c",     "A",       " ",   "\\d",
                                        "\\w", "\\s",  "\\D", "\\W",   "\\S",     "\\.", "\\/",
                                        "\\n", "\\cJ", "\\0", "\\x61", "\\u00e9", "é",   "\\ud83d"};
    static const char *const quantifiers[] = {"*",   "+",   "?",    "*?",    "+?",     "??",
                                              "{0}", "{2}", "{1,}", "{0,3}", "{2,5}?", "{17}"};
    struct js *js = regexp->js;
    size_t kind = WEIGHTED(js->c, 8, 3, depth < MAX_DEPTH ? 3 : 0, regexp->groups ? 2 : 0, 2);
    if (kind == 0) {
        bd_puts(js->out, BD_PICK(js->c, atoms));
    } else if (kind == 1) {
        character_class(js);
    } else if (kind == 2) {
        group(regexp, depth);
    } else if (kind == 3) {
        bd_puts(js->out, "\\");
        emit_number(js->out, bd_int(js->c, 1, regexp->groups));
    } else {
        assertion(regexp, depth);
    }
    if (kind != 4 && bd_chance(js->c, 0.35))
        bd_puts(js->out, BD_PICK(js->c, quantifiers));
}

static void alternatives(struct regexp *regexp, unsigned depth)
{
    bd_case *c = regexp->js->c;
    BD_SPAN(c);
    BD_REPEAT(c, 1, 3)
        term(regexp, depth);
    if (bd_chance(c, 0.2)) {
        bd_puts(regexp->js->out, "|");
        BD_REPEAT(c, 0, 2)
            term(regexp, depth);
    }
}

void js_regexp(struct js *js)
{
    enum { ES5_FLAGS = 6 };
    static const char *const flags[] = {"",  "g", "i", "m",   "gi", "gim",
                                        "y", "s", "u", "giu", "gsy"};
    bd_puts(js->out, "/");
    alternatives(&(struct regexp){js, 0}, 0);
    bd_puts(js->out, "/");
    bd_puts(js->out, flags[bd_int(js->c, 0, (js->es5 ? ES5_FLAGS : (int)LENGTH(flags)) - 1)]);
}
