#include "case/casefile.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/locale.h"

#include <inttypes.h>
#include <math.h>

/* ---- Doubles ---- */

/* Writes the fewest digits that read back exactly, whatever the host program's locale. */
static void format_double(uint64_t bits, struct text *out)
{
    double value = double_from_bits(bits);
    if (isnan(value)) {
        text_printf(out, "nan:%016" PRIx64, bits);
        return;
    }
    char digits[32];
    locale_t previous = locale_enter_c();
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (double_bits(strtod(digits, NULL)) == bits)
            break;
    }
    locale_leave_c(previous);
    text_puts(out, digits);
}

static bool parse_double(struct view word, uint64_t *bits)
{
    if (word.size > 4 && memcmp(word.data, "nan:", 4) == 0)
        return view_to_number(view_skip(word, 4), 16, bits) && isnan(double_from_bits(*bits));
    double value = 0;
    bool is_number = view_to_double(word, &value);
    *bits = double_bits(value);
    return is_number;
}

/* ---- Writing ---- */

static void format_version(uint64_t value, struct text *out)
{
    for (uint64_t name = value >> 8; name; name >>= 8)
        text_printf(out, "%c", (char)name);
    text_printf(out, " %u", (unsigned)(value & VERSION_NUMBER_MAX));
}

static void format_text(struct view text, bool has_fields, struct text *out)
{
    for (const char *end; has_fields && (end = memchr(text.data, '\0', text.size));) {
        text_quote(out, text.data, (size_t)(end - text.data));
        text_puts(out, " ");
        text = view_skip(text, (size_t)(end - text.data) + 1);
    }
    text_quote(out, text.data, text.size);
}

void casefile_format_choice(const struct choices *choices, size_t index, struct text *out)
{
    const struct choice *choice = &choices->items[index];
    text_puts(out, choice_name(choice->kind));
    text_puts(out, " ");
    switch (choice_form(choice->kind)) {
    case FORM_FLAG:
        text_puts(out, choice->value ? "true" : "false");
        break;
    case FORM_UNSIGNED:
        text_printf(out, "%" PRIu64, choice->value);
        break;
    case FORM_SIGNED:
        text_printf(out, "%" PRId64, (int64_t)choice->value);
        break;
    case FORM_REAL:
        format_double(choice->value, out);
        break;
    case FORM_TEXT:
        format_text(choices_text(choices, index), choice->kind == CHOICE_GENERATOR, out);
        break;
    case FORM_VERSION:
        format_version(choice->value, out);
        break;
    }
}

void casefile_format(const struct casefile *file, struct text *out)
{
    text_printf(out, "bediv-case %d\nproperty %s\n", CASEFILE_VERSION, file->property);
    if (file->has_input_hash)
        text_printf(out, "input-hash %016" PRIx64 "\n", file->input_hash);
    for (size_t i = 0; i < file->choices.count; i++) {
        casefile_format_choice(&file->choices, i, out);
        text_puts(out, "\n");
    }
    text_puts(out, "end\n");
}

bool casefile_write(const struct casefile *file, const char *path, struct error *error)
{
    CLEANUP(text_free) struct text text = {0};
    casefile_format(file, &text);
    return file_write_synced(path, text.data, text.size, error);
}

/* ---- Reading ---- */

struct parser {
    struct casefile *file;
    struct text text; /* of the current choice */
    bool ended;
};

static bool parse_signed(struct view word, uint64_t *value)
{
    bool negative = word.size && word.data[0] == '-';
    if (!view_to_number(view_skip(word, negative), 10, value) ||
        *value > (uint64_t)INT64_MAX + negative)
        return false;
    *value = negative ? 0 - *value : *value;
    return true;
}

static bool parse_version(struct view name, struct view *line, uint64_t *value)
{
    uint64_t number = 0;
    if (!view_to_number(view_take_word(line), 10, &number) || number > VERSION_NUMBER_MAX)
        return false;
    for (size_t i = 0; i < name.size; i++)
        if (name.data[i] < 'a' || name.data[i] > 'z')
            return false;
    *value = choice_version(name.data, name.size, (unsigned)number);
    return name.size <= VERSION_NAME_MAX;
}

static bool parse_scalar(enum choice_form form, struct view *line, uint64_t *value)
{
    struct view word = view_take_word(line);
    switch (form) {
    case FORM_FLAG:
        *value = view_is(word, "true");
        return *value || view_is(word, "false");
    case FORM_SIGNED:
        return parse_signed(word, value);
    case FORM_REAL:
        return parse_double(word, value);
    case FORM_VERSION:
        return parse_version(word, line, value);
    default:
        return view_to_number(word, 10, value);
    }
}

static bool parse_text(struct view *line, bool has_fields, struct text *out, struct error *error)
{
    while (lines_unquote(line, out, error)) {
        *line = view_trim(*line);
        if (!has_fields || !line->size || line->data[0] != '"')
            return true;
        text_append(out, "", 1);
    }
    return false;
}

static bool parse_choice(struct parser *parser, struct view name, struct view *line,
                         struct error *error)
{
    struct choices *choices = &parser->file->choices;
    struct view given = *line;
    enum choice_kind kind = 0;
    uint64_t value = 0;
    while (kind < CHOICE_KIND_COUNT && !view_is(name, choice_name(kind)))
        kind++;
    if (kind == CHOICE_KIND_COUNT)
        return error_set(error, "unknown kind of choice '%.*s'", VIEW_BRIEFLY(name));
    bool is_text = choice_form(kind) == FORM_TEXT;
    parser->text.size = 0;
    if (is_text && !parse_text(line, kind == CHOICE_GENERATOR, &parser->text, error))
        return false;
    if (!is_text && !parse_scalar(choice_form(kind), line, &value))
        return error_set(error, "'%.*s' is not a value for %s", VIEW_BRIEFLY(given),
                         choice_name(kind));
    if (choices_cost(choices) + 1 + parser->text.size > CHOICE_LIMIT)
        return error_set(error, "the case has more than %d choices and bytes", CHOICE_LIMIT);
    if (is_text)
        choices_add_text(choices, kind, text_view(&parser->text));
    else
        choices_add(choices, kind, value);
    return true;
}

static bool parse_line(struct parser *parser, struct view line, struct error *error)
{
    struct casefile *file = parser->file;
    struct view key = view_take_word(&line);
    if (parser->ended)
        return error_set(error, "text after the line 'end'");
    if (!file->property) {
        struct view name = view_take_word(&line);
        if (!view_is(key, "property") || !name.size || memchr(name.data, '\0', name.size))
            return error_set(error, "expected 'property NAME'");
        file->property = memory_copy(name.data, name.size);
    } else if (view_is(key, "input-hash")) {
        file->has_input_hash = view_to_number(view_take_word(&line), 16, &file->input_hash);
        if (!file->has_input_hash)
            return error_set(error, "the input's hash is not 16 hexadecimal digits");
    } else if (view_is(key, "end")) {
        parser->ended = true;
    } else if (!parse_choice(parser, key, &line, error)) {
        return false;
    }
    line = view_trim(line);
    return !line.size || line.data[0] == '#' ||
           error_set(error, "unexpected '%.*s'", VIEW_BRIEFLY(line));
}

static bool parse_heading(struct lines *lines, struct error *error)
{
    struct view line;
    uint64_t version = 0;
    if (!lines_next(lines, &line) || !view_is(view_take_word(&line), "bediv-case") ||
        !view_to_number(line, 10, &version) || version == 0)
        return error_set(error, "not a case file: it does not start with 'bediv-case %d'",
                         CASEFILE_VERSION);
    return version <= CASEFILE_VERSION ||
           error_set(error,
                     "its format is %" PRIu64 ", and this bediv reads up to %d; upgrade bediv",
                     version, CASEFILE_VERSION);
}

bool casefile_parse(struct casefile *file, struct view text, struct error *error)
{
    *file = (struct casefile){0};
    struct lines lines = {text};
    if (!parse_heading(&lines, error))
        return false;
    struct parser parser = {.file = file};
    bool is_valid = true;
    for (struct view line; is_valid && lines_next(&lines, &line);)
        is_valid = parse_line(&parser, line, error) ||
                   error_set(error, "line %zu: %s", lines.number, error->message);
    if (is_valid && !parser.ended)
        is_valid = error_set(error, "the file is cut short: its last line is not 'end'");
    text_free(&parser.text);
    if (!is_valid)
        casefile_free(file);
    return is_valid;
}

bool casefile_read(struct casefile *file, const char *path, struct error *error)
{
    CLEANUP(text_free) struct text text = {0};
    return file_read_text(path, CASEFILE_MAX_FILE, &text, error) &&
           (casefile_parse(file, text_view(&text), error) ||
            error_set(error, "%s: %s", path, error->message));
}

void casefile_free(struct casefile *file)
{
    free((void *)file->property);
    free((void *)file->choices.items);
    free((void *)file->choices.bytes);
    *file = (struct casefile){0};
}
