#include "generators/regex/pattern_reader.h"

#include "base/utf8.h"

#define NO_CHARACTER UINT32_MAX

bool pattern_reader_take(struct pattern_reader *reader, const char *text)
{
    size_t size = strlen(text);
    bool is_next = strncmp(reader->at, text, size) == 0;
    reader->at += is_next ? size : 0;
    return is_next;
}

bool pattern_reader_refuse(const struct pattern_reader *reader, const char *place,
                           const char *cause)
{
    enum { SHOWN = 12 };
    size_t size = strnlen(place, SHOWN);
    while (size && ((uint8_t)place[size] & 0xc0) == 0x80)
        size--;
    return error_set(reader->error, "at offset %td (\"%.*s%s\"), %s", place - reader->pattern,
                     (int)size, place, place[size] ? "..." : "", cause);
}

static bool is_one_of(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

static bool is_letter(char byte)
{
    return (unsigned)((byte | ' ') - 'a') < 26;
}

/* ---- Named classes ---- */

/* What a bracket expression or an escape has listed. */
struct listing {
    struct code_set set;
    bool has_class;
};

static void free_listing(struct listing *listing)
{
    code_set_free(&listing->set);
}

/* Engines disagree on the classes of what is beyond ASCII, and of the four separators from \x1c.
 * So the opposite of a class has none of those. No opposite has NUL, which would end a C string. */
static void add_opposite(struct code_set *set, struct listing *listing)
{
    code_set_finish(&listing->set);
    if (listing->has_class) {
        code_set_add_others(set, &listing->set, 1, 0x1b);
        code_set_add_others(set, &listing->set, ' ', LAST_ASCII);
    } else {
        code_set_add_others(set, &listing->set, 1, LAST_CHARACTER);
    }
}

static bool add_class(struct listing *listing, struct view name)
{
    /* Each has the ends of its ranges. */
    static const char *const classes[][2] = {{"alnum", "09AZaz"},
                                             {"alpha", "AZaz"},
                                             {"ascii", "\1\177"},
                                             {"blank", "\t\t  "},
                                             {"cntrl", "\1\37\177\177"},
                                             {"digit", "09"},
                                             {"graph", "!~"},
                                             {"lower", "az"},
                                             {"print", " ~"},
                                             {"punct", "!/:@[`{~"},
                                             {"space", "\t\r  "},
                                             {"upper", "AZ"},
                                             {"word", "09AZ__az"},
                                             {"xdigit", "09AFaf"}};
    for (size_t i = 0; i < LENGTH(classes); i++) {
        if (!view_is(name, classes[i][0]))
            continue;
        for (const char *ends = classes[i][1]; *ends; ends += 2)
            code_set_add(&listing->set, (uint8_t)ends[0], (uint8_t)ends[1]);
        listing->has_class = true;
        return true;
    }
    return false;
}

static void add_shorthand(struct listing *listing, char letter)
{
    char lower = (char)(letter | ' ');
    struct view name = view_of(lower == 'd' ? "digit" : lower == 'w' ? "word" : "space");
    CLEANUP(free_listing) struct listing opposite = {0};
    add_class(letter == lower ? listing : &opposite, name);
    if (letter != lower)
        add_opposite(&listing->set, &opposite);
    listing->has_class = true;
}

/* The name, if the text starts as [:name:] does. */
static struct view class_name_at(const char *text)
{
    if (strncmp(text, "[:", 2) != 0)
        return view_of("");
    size_t size = 0;
    while (is_letter(text[2 + size]))
        size++;
    return (struct view){text + 2, strncmp(text + 2 + size, ":]", 2) == 0 ? size : 0};
}

/* ---- Single characters ---- */

static bool read_literal(struct pattern_reader *self, uint32_t *character)
{
    size_t size = utf8_decode(self->at, strnlen(self->at, 4), character);
    self->at += size;
    return size || pattern_reader_refuse(self, self->at, "the pattern is not valid UTF-8");
}

/* As in \xHH, \x{H...}, \uHHHH and \UHHHHHHHH, from the letter on. */
static bool read_code(struct pattern_reader *self, uint32_t *character)
{
    const char *start = self->at - 1;
    char letter = *self->at++;
    bool has_braces = pattern_reader_take(self, "{");
    size_t wanted = has_braces || letter == 'U' ? 8 : letter == 'u' ? 4 : 2;
    size_t count = 0;
    for (*character = 0; count < wanted && digit_value(*self->at) < 16; count++)
        *character = *character * 16 + digit_value(*self->at++);
    if (has_braces ? !count || !pattern_reader_take(self, "}") : count < wanted)
        return pattern_reader_refuse(
            self, start, "a code is written as \\xHH, \\x{H...}, \\uHHHH or \\UHHHHHHHH");
    if (*character > LAST_CHARACTER ||
        (*character >= FIRST_SURROGATE && *character <= LAST_SURROGATE))
        return pattern_reader_refuse(self, start, "UTF-8 has no character with this code");
    return true;
}

static const char *objection_to_escape(const char *escaped)
{
    char byte = *escaped;
    if (!byte)
        return "the pattern ends in a backslash";
    if (byte == '0')
        return digit_value(escaped[1]) < 8 ? "octal codes are not supported; write \\xHH" : NULL;
    if (is_one_of(byte, "123456789gk"))
        return "back-references are not supported; draw that part once, and write it twice";
    if (is_one_of(byte, "pP"))
        return "Unicode properties are not supported; list the ranges in brackets";
    if (is_one_of(byte, "<>"))
        return "engines disagree on this escape; drop the backslash, or write \\b for a boundary";
    return is_letter(byte) ? "this escape is not supported" : NULL;
}

/* Outside brackets, \b is an anchor, and does not get here. */
static bool read_escape(struct pattern_reader *self, uint32_t *character)
{
    static const char letters[] = "abefnrtv";
    static const char controls[] = "\a\b\033\f\n\r\t\v";
    if (is_one_of(*self->at, "xuU"))
        return read_code(self, character);
    if (is_one_of(*self->at, letters)) {
        *character = (uint8_t)controls[strchr(letters, *self->at++) - letters];
        return true;
    }
    const char *objection = objection_to_escape(self->at);
    if (objection)
        return pattern_reader_refuse(self, self->at - 1, objection);
    *character = 0;
    return pattern_reader_take(self, "0") || read_literal(self, character);
}

/* Gives a character, or lists a class such as \d and gives NO_CHARACTER. */
static bool read_item(struct pattern_reader *self, struct listing *listing, uint32_t *character)
{
    if (!pattern_reader_take(self, "\\"))
        return read_literal(self, character);
    if (!is_one_of(*self->at, "dDsSwW"))
        return read_escape(self, character);
    add_shorthand(listing, *self->at++);
    *character = NO_CHARACTER;
    return true;
}

/* ---- Bracket expressions ---- */

static bool read_bracketed_item(struct pattern_reader *self, struct listing *listing,
                                uint32_t *character)
{
    const char *start = self->at;
    if (*start != '[' || !is_one_of(start[1], ":.="))
        return read_item(self, listing, character);
    struct view name = class_name_at(start);
    if (start[1] != ':')
        return pattern_reader_refuse(self, start,
                                     "[.x.] and [=x=] are not supported; write \\[ for a bracket");
    if (!add_class(listing, name))
        return pattern_reader_refuse(self, start,
                                     "there is no such class; write \\[ for a bracket");
    self->at += name.size + strlen("[::]");
    *character = NO_CHARACTER;
    return true;
}

/* A hyphen that is first, last or after a class is itself. */
static bool read_range(struct pattern_reader *self, struct listing *listing)
{
    const char *start = self->at;
    uint32_t first = 0;
    if (!read_bracketed_item(self, listing, &first))
        return false;
    if (first == NO_CHARACTER)
        return true;
    uint32_t last = first;
    if (*self->at == '-' && self->at[1] && self->at[1] != ']') {
        self->at++;
        if (!read_bracketed_item(self, listing, &last))
            return false;
    }
    if (last == NO_CHARACTER || last < first)
        return pattern_reader_refuse(
            self, start, last < first ? "the range runs backwards" : "a class cannot end a range");
    code_set_add(&listing->set, first, last);
    return true;
}

static bool read_brackets(struct pattern_reader *self, struct listing *listing, bool *is_negated)
{
    const char *start = self->at++;
    if (class_name_at(start).size)
        return pattern_reader_refuse(self, start,
                                     "a class needs a second pair of brackets, as in [[:alpha:]]");
    *is_negated = pattern_reader_take(self, "^");
    do {
        if (!*self->at)
            return pattern_reader_refuse(self, start, "this bracket is never closed");
        if (!read_range(self, listing))
            return false;
    } while (!pattern_reader_take(self, "]"));
    return true;
}

bool pattern_reader_read_set(struct pattern_reader *reader, struct code_set *set)
{
    const char *start = reader->at;
    CLEANUP(free_listing) struct listing listing = {0};
    bool is_negated = pattern_reader_take(reader, ".");
    uint32_t character = is_negated ? '\n' : NO_CHARACTER;
    if (!is_negated && !(*start == '[' ? read_brackets(reader, &listing, &is_negated)
                                       : read_item(reader, &listing, &character)))
        return false;
    if (character != NO_CHARACTER)
        code_set_add(&listing.set, character, character);
    if (is_negated) {
        add_opposite(set, &listing);
    } else {
        *set = listing.set;
        listing.set = (struct code_set){0};
    }
    code_set_finish(set);
    return set->count || pattern_reader_refuse(reader, start, "these brackets leave no character");
}
