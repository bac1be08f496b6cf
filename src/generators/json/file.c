/* The version of bd_json for files, which is reversible. It makes any JSON, of any depth and with
 * any blanks. Its new values mostly come from the version for fresh cases. */
#include "base/utf8.h"
#include "generators/file_head.h"
#include "generators/json/json.h"

enum value_kind { LITERAL, STRING, GENERATED, ARRAY, OBJECT };

struct container {
    uint32_t span;
    bool is_object, has_members;
};

struct json_file {
    struct reversible r;
    struct json *fresh; /* NULL while it parses */
    STACK_OF(struct container) open;
};

/* ---- Pieces ---- */

static char byte_at(struct view text, size_t at)
{
    return (char)(at < text.size ? text.data[at] : 0);
}

static size_t skip_digits(struct view text, size_t at)
{
    while (digit_value(byte_at(text, at)) < 10)
        at++;
    return at;
}

static size_t scan_number(struct view text)
{
    size_t first = byte_at(text, 0) == '-';
    size_t end = byte_at(text, first) == '0' ? first + 1 : skip_digits(text, first);
    if (end == first)
        return NO_PIECE;
    if (byte_at(text, end) == '.' && skip_digits(text, end + 1) > end + 1)
        end = skip_digits(text, end + 1);
    first = end + 1 + (byte_at(text, end + 1) == '+' || byte_at(text, end + 1) == '-');
    bool has_exponent = (byte_at(text, end) | ' ') == 'e' && skip_digits(text, first) > first;
    return has_exponent ? skip_digits(text, first) : end;
}

static size_t scan_literal(const struct reversible *self, struct view text)
{
    static const char *const constants[] = {"null", "false", "true"};
    (void)self;
    for (size_t i = 0; i < LENGTH(constants); i++)
        if (view_starts_with(text, constants[i]))
            return strlen(constants[i]);
    return scan_number(text);
}

/* It is 0 if the text starts with none. */
static size_t size_of_escape(struct view text)
{
    char letter = byte_at(text, 1);
    if (letter != 'u')
        return letter && strchr("\"\\/bfnrt", letter) ? 2 : 0;
    return text.size >= 6 && view_to_number((struct view){text.data + 2, 4}, 16, &(uint64_t){0})
               ? 6
               : 0;
}

static size_t scan_characters(const struct reversible *self, struct view text)
{
    (void)self;
    size_t at = 0;
    for (size_t size = 1; size && at < text.size; at += size) {
        uint8_t byte = (uint8_t)text.data[at];
        size = byte == '\\'   ? size_of_escape(view_skip(text, at))
               : byte >= 0x80 ? utf8_decode(text.data + at, text.size - at, &(uint32_t){0})
                              : byte >= ' ' && byte != '"';
    }
    return at;
}

static size_t scan_around(struct view text, char mark)
{
    size_t size = view_count_blanks(text);
    return byte_at(text, size) == mark ? size + 1 + view_count_blanks(view_skip(text, size + 1))
                                       : NO_PIECE;
}

static size_t scan_colon(const struct reversible *self, struct view text)
{
    (void)self;
    return scan_around(text, ':');
}

/* The comma may be missing, so that the first member can move and another can take its place. */
static size_t scan_separator(const struct reversible *self, struct view text)
{
    (void)self;
    size_t size = scan_around(text, ',');
    return size == NO_PIECE ? view_count_blanks(text) : size;
}

static const struct piece literal = {CHOICE_TOKEN, "a value", scan_literal,
                                     EXAMPLES("0", "null", "false", "true", "1", "-1", "0.5")};
static const struct piece key = {CHOICE_TOKEN, "a key", scan_characters, EXAMPLES("")};
static const struct piece string = {CHOICE_TOKEN, "a string", scan_characters,
                                    EXAMPLES("", "\\n", "\\u0000", "\\ud83d\\ude00", "é")};
static const struct piece colon = {CHOICE_VERBATIM, "':'", scan_colon, EXAMPLES(":")};
static const struct piece separator = {CHOICE_VERBATIM, "a separator", scan_separator,
                                       EXAMPLES("")};

/* ---- Values ---- */

static void put_quoted(struct reversible *r, const struct piece *piece)
{
    reversible_puts(r, "\"");
    reversible_put_piece(r, piece);
    reversible_puts(r, "\"");
}

static enum value_kind kind_ahead(struct view ahead)
{
    char first = byte_at(ahead, 0);
    return first == '{' ? OBJECT : first == '[' ? ARRAY : first == '"' ? STRING : LITERAL;
}

/* A container is left open. */
static void begin_value(struct json_file *self)
{
    static const unsigned weights[] = {8, 8, [GENERATED] = 16, 1, 1};
    struct reversible *r = &self->r;
    uint32_t span = reversible_span(r, BD_IMPL_ORIGIN);
    size_t kind = reversible_weighted(r, weights, LENGTH(weights), kind_ahead(r->ahead));
    if (kind == LITERAL) {
        reversible_put_piece(r, &literal);
    } else if (kind == STRING) {
        put_quoted(r, &string);
    } else if (kind == GENERATED) {
        json_put_value(self->fresh, (unsigned)MIN(self->open.count, self->fresh->max_depth - 1));
    } else {
        reversible_puts(r, kind == OBJECT ? "{" : "[");
        STACK_PUSH(r, self->open, (struct container){span, kind == OBJECT});
    }
}

static void put_separator(struct reversible *r, bool needs_comma)
{
    struct view text = reversible_piece(r, &separator);
    size_t before = view_count_blanks(text);
    bool has_comma = before < text.size;
    if (!needs_comma && has_comma)
        reversible_fail(r, "expected a value");
    reversible_puts(r, needs_comma && !has_comma ? "," : "");
    reversible_put(r, needs_comma ? text : view_skip(text, has_comma ? before + 1 : 0));
}

/* Begins the next member of the innermost container, or closes that. */
static void continue_container(struct json_file *self)
{
    struct reversible *r = &self->r;
    struct container *top = &self->open.items[self->open.count - 1];
    const char *closing = top->is_object ? "}" : "]";
    uint64_t origin = top->is_object ? BD_IMPL_ORIGIN : BD_IMPL_ORIGIN;
    if (!reversible_more(r, top->span, origin,
                         !view_starts_with(view_skip_blanks(r->ahead), closing))) {
        reversible_put_piece(r, &piece_of_blanks);
        reversible_puts(r, closing);
        self->open.count--;
        return;
    }
    put_separator(r, top->has_members);
    top->has_members = true;
    if (top->is_object) {
        put_quoted(r, &key);
        reversible_put_piece(r, &colon);
    }
    begin_value(self);
}

static void put_file(struct json_file *self)
{
    struct reversible *r = &self->r;
    const char *encoding = file_head_put(r, NULL);
    reversible_put_piece(r, &piece_of_blanks);
    uint32_t outer = reversible_current_span(r);
    for (begin_value(self); self->open.count;)
        continue_container(self);
    reversible_close_to(r, outer);
    reversible_note_end(r);
    reversible_put_piece(r, &piece_of_blanks);
    file_head_encode(r, encoding);
}

void json_put_file(struct json *json)
{
    put_file(&(struct json_file){reversible_drawing(json->c, json->out), json});
}

bool json_parse_file(struct view text, struct parse_result *result)
{
    CLEANUP(arena_free) struct arena arena = {0};
    struct json_file self = {reversible_parsing("json", text, &arena, result)};
    put_file(&self);
    return reversible_finish(&self.r);
}
