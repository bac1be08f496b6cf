/* Reads case files of every version. */
#include "case/casefile.h"

#include "base/file.h"
#include "base/lines.h"

#include <inttypes.h>
#include <math.h>

struct parser {
    struct casefile *file;
    struct text text; /* of the current choice */
    bool ended;

    /* The outline so far. */
    struct draw_range *ranges;
    struct span *spans;
    struct sentence *sentences;
    struct text sentence_text;
    size_t span_count, sentence_count;
    uint32_t open_span;
    bool is_in_sentence;
    uint32_t span_around_sentence;
};

static bool parse_double(struct view word, uint64_t *bits)
{
    if (word.size > 4 && memcmp(word.data, "nan:", 4) == 0)
        return view_to_number(view_skip(word, 4), 16, bits) && isnan(double_from_bits(*bits));
    double value = 0;
    bool is_number = view_to_double(word, &value);
    *bits = double_bits(value);
    return is_number;
}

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

static bool takes_word(struct view *line, const char *word)
{
    struct view rest = view_trim(*line);
    bool is_next = view_is(view_take_word(&rest), word);
    *line = is_next ? rest : *line;
    return is_next;
}

/* ---- The outline ---- */

static bool parse_range(struct parser *parser, enum choice_kind kind, struct view *line,
                        struct error *error)
{
    struct draw_range range = RANGE_UNKNOWN;
    size_t count = parser->file->choices.count;
    if (outline_has_range(kind) && takes_word(line, "from") &&
        !(parse_scalar(choice_form(kind), line, &range.lo) && takes_word(line, "to") &&
          parse_scalar(choice_form(kind), line, &range.hi)))
        return error_set(error, "expected the draw's bounds, as in 'from 0 to 9'");
    APPEND(parser->ranges, count, range);
    return true;
}

static bool open_span(struct parser *parser, size_t first, struct error *error)
{
    if (parser->span_count > record_most_spans(CHOICE_LIMIT))
        return error_set(error, "the case has too many spans");
    parser->open_span =
        (uint32_t)APPEND(parser->spans, parser->span_count,
                         (struct span){0, (uint32_t)first, (uint32_t)first, parser->open_span});
    return true;
}

/* A sentence needs no choices, as it can be parsed. */
static bool parse_sentence(struct parser *parser, struct view *line, struct error *error)
{
    uint32_t first = (uint32_t)parser->file->choices.count;
    struct sentence sentence = {first, first, (uint32_t)parser->sentence_text.size};
    if (parser->is_in_sentence)
        return error_set(error, "a sentence inside a sentence");
    if (!parse_text(line, false, &parser->sentence_text, error))
        return false;
    sentence.size = (uint32_t)parser->sentence_text.size - sentence.offset;
    struct view rest = *line;
    if (view_to_number(view_take_word(&rest), 16, &sentence.stamp))
        *line = rest;
    APPEND(parser->sentences, parser->sentence_count, sentence);
    parser->is_in_sentence = takes_word(line, "{");
    parser->span_around_sentence = parser->open_span;
    return true;
}

static bool close_brace(struct parser *parser, struct error *error)
{
    uint32_t end = (uint32_t)parser->file->choices.count;
    struct span *span = &parser->spans[parser->open_span];
    if (parser->is_in_sentence && parser->open_span == parser->span_around_sentence) {
        parser->sentences[parser->sentence_count - 1].end = end;
        parser->is_in_sentence = false;
        return true;
    }
    if (!parser->open_span)
        return error_set(error, "a '}' that closes nothing");
    span->end = end;
    if (span->first == end)
        parser->span_count = parser->open_span;
    parser->open_span = span->parent;
    return true;
}

/* ---- Lines ---- */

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
    if (!parse_range(parser, kind, line, error))
        return false;
    if (is_text)
        choices_add_text(choices, kind, text_view(&parser->text));
    else
        choices_add(choices, kind, value);
    if (kind != CHOICE_REPEAT)
        return true;
    bool has_brace = takes_word(line, "{");
    return !(value || has_brace) || (open_span(parser, choices->count - 1, error) &&
                                     (has_brace || close_brace(parser, error)));
}

static bool parse_content(struct parser *parser, struct view key, struct view *line,
                          struct error *error)
{
    if (view_is(key, "{"))
        return open_span(parser, parser->file->choices.count, error);
    if (view_is(key, "}"))
        return close_brace(parser, error);
    if (view_is(key, "sentence"))
        return parse_sentence(parser, line, error);
    return parse_choice(parser, key, line, error);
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
        file->input_at = file->version > 1 ? file->choices.count : SIZE_MAX;
        if (!file->has_input_hash)
            return error_set(error, "the input's hash is not 16 hexadecimal digits");
    } else if (view_is(key, "finding")) {
        struct view id = view_take_word(&line);
        snprintf(file->finding, sizeof file->finding, "%.*s", VIEW_BRIEFLY(id));
    } else if (view_is(key, "end")) {
        parser->ended = true;
        if (parser->open_span || parser->is_in_sentence)
            return error_set(error, "a '{' has no '}' before the line 'end'");
    } else if (!parse_content(parser, key, &line, error)) {
        return false;
    }
    line = view_trim(line);
    return !line.size || line.data[0] == '#' ||
           error_set(error, "unexpected '%.*s'", VIEW_BRIEFLY(line));
}

static bool parse_heading(struct casefile *file, struct lines *lines, struct error *error)
{
    struct view line;
    uint64_t version = 0;
    if (!lines_next(lines, &line) || !view_is(view_take_word(&line), "bediv-case") ||
        !view_to_number(line, 10, &version) || version == 0)
        return error_set(error, "not a case file: it does not start with 'bediv-case %d'",
                         CASEFILE_VERSION);
    file->version = (unsigned)version;
    return version <= CASEFILE_VERSION ||
           error_set(error,
                     "its format is %" PRIu64 ", and this bediv reads up to %d; upgrade bediv",
                     version, CASEFILE_VERSION);
}

bool casefile_parse(struct casefile *file, struct view text, struct error *error)
{
    *file = (struct casefile){0};
    struct lines lines = {text};
    if (!parse_heading(file, &lines, error))
        return false;
    struct parser parser = {.file = file};
    APPEND(parser.spans, parser.span_count, (struct span){0});
    bool is_valid = true;
    for (struct view line; is_valid && lines_next(&lines, &line);)
        is_valid = parse_line(&parser, line, error) ||
                   error_set(error, "line %zu: %s", lines.number, error->message);
    if (is_valid && !parser.ended)
        is_valid = error_set(error, "the file is cut short: its last line is not 'end'");
    text_free(&parser.text);
    file->outline = (struct outline){parser.ranges,
                                     {parser.spans, parser.span_count - 1},
                                     parser.sentences,
                                     parser.sentence_count,
                                     {parser.sentence_text.data, parser.sentence_text.size}};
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

bool casefile_is_at(const char *path)
{
    char start[4096];
    FILE *stream = file_size(path) ? fopen(path, "re") : NULL;
    size_t size = stream ? fread(start, 1, sizeof start, stream) : 0;
    if (stream)
        fclose(stream);
    const char *dot = strrchr(path, '.');
    struct view text = {start, size};
    struct lines lines = {view_skip(text, view_starts_with(text, "\xef\xbb\xbf") ? 3 : 0)};
    struct view line;
    return (lines_next(&lines, &line) && view_starts_with(line, "bediv-case ")) ||
           (dot && strcasecmp(dot, ".case") == 0);
}

void casefile_free(struct casefile *file)
{
    free((void *)file->outline.ranges);
    free((void *)file->outline.spans.items);
    free((void *)file->outline.sentences);
    free((void *)file->outline.text.data);
    free((void *)file->property);
    choices_clear(&file->choices);
    *file = (struct casefile){0};
}
