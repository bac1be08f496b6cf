/* Writes case files; casefile_read.c reads them. */
#include "case/casefile.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/locale.h"

#include <inttypes.h>
#include <math.h>

/* So that a deep case's size stays linear, and the largest stays within CASEFILE_MAX_FILE. */
enum { DEEPEST_INDENT = 20, MOST_INDENTED_CHOICES = 100000 };

struct casefile casefile_of_record(const struct record *record, const char *property)
{
    struct casefile file = {property,
                            record_choices(record),
                            record->state->has_input,
                            record_input_hash(record),
                            record_outline(record),
                            record->state->input_at};
    /* The subject may have written over the record. What is still sound is kept. */
    while (!choices_is_sound(&file.choices))
        file.choices.count /= 2;
    if (choices_are_raw_input(&file.choices))
        file.outline = (struct outline){0};
    return file;
}

/* ---- One choice ---- */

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

static void format_integer(uint64_t value, bool is_signed, struct text *out)
{
    char room[VIEW_NUMBER_SIZE];
    struct view digits = view_of_number(value, is_signed, room);
    text_append(out, digits.data, digits.size);
}

static void format_scalar(enum choice_form form, uint64_t value, struct text *out)
{
    if (form == FORM_FLAG)
        text_puts(out, value ? "true" : "false");
    else if (form == FORM_REAL)
        format_double(value, out);
    else if (form == FORM_VERSION)
        format_version(value, out);
    else
        format_integer(value, form == FORM_SIGNED, out);
}

void casefile_format_choice(const struct choices *choices, size_t index, struct text *out)
{
    const struct choice *choice = &choices->items[index];
    text_puts(out, choice_name(choice->kind));
    text_puts(out, " ");
    if (choice_form(choice->kind) == FORM_TEXT)
        format_text(choices_text(choices, index), choice->kind == CHOICE_GENERATOR, out);
    else
        format_scalar(choice_form(choice->kind), choice->value, out);
}

static void format_range(enum choice_kind kind, struct draw_range range, struct text *out)
{
    if (!outline_has_range(kind) || !range_is_known(range))
        return;
    text_puts(out, " from ");
    format_scalar(choice_form(kind), range.lo, out);
    text_puts(out, " to ");
    format_scalar(choice_form(kind), range.hi, out);
}

/* ---- The choices in their spans ---- */

struct writer {
    const struct casefile *file;
    struct text *out;
    size_t *ends; /* of the braces that are open */
    size_t depth;
    size_t next_span, next_sentence;
};

static void indent(const struct writer *self)
{
    static const char blanks[] = {[0 ... 2 * DEEPEST_INDENT - 1] = ' '};
    if (self->file->choices.count <= MOST_INDENTED_CHOICES)
        text_append(self->out, blanks, MIN(2 * self->depth, sizeof blanks));
}

/* A span that was still open when its case failed has no end yet. */
static void open_brace(struct writer *self, size_t first, size_t end)
{
    size_t outer_end = self->depth ? self->ends[self->depth - 1] : self->file->choices.count;
    self->ends[self->depth++] = end > first ? MIN(end, outer_end) : outer_end;
    text_puts(self->out, "{\n");
}

static void close_braces(struct writer *self, size_t index)
{
    while (self->depth && self->ends[self->depth - 1] <= index) {
        self->depth--;
        indent(self);
        text_puts(self->out, "}\n");
    }
}

/* One that a person has written may have no choices. */
static void open_sentences(struct writer *self, size_t index)
{
    const struct outline *outline = &self->file->outline;
    while (self->next_sentence < outline->sentence_count &&
           outline->sentences[self->next_sentence].first == index) {
        const struct sentence *sentence = &outline->sentences[self->next_sentence++];
        struct view text = outline_sentence_text(outline, sentence);
        bool has_choices = sentence->end > index && index < self->file->choices.count;
        indent(self);
        text_puts(self->out, "sentence ");
        text_quote(self->out, text.data, text.size);
        text_printf(self->out, " %016" PRIx64 "%s", sentence->stamp, has_choices ? " " : "\n");
        if (has_choices) {
            open_brace(self, index, sentence->end);
            return;
        }
    }
}

/* A round's brace comes after the choice that starts it. */
static void format_line(struct writer *self, size_t index)
{
    const struct casefile *file = self->file;
    const struct spans *spans = &file->outline.spans;
    const struct span *round = NULL;
    for (; self->next_span <= spans->count && spans->items[self->next_span].first == index;
         self->next_span++) {
        const struct span *span = &spans->items[self->next_span];
        if (outline_is_round(&file->outline, &file->choices, self->next_span)) {
            round = span;
        } else {
            indent(self);
            open_brace(self, index, span->end);
        }
    }
    indent(self);
    casefile_format_choice(&file->choices, index, self->out);
    format_range(file->choices.items[index].kind, outline_range(&file->outline, index), self->out);
    bool has_brace = round && round->end != index + 1;
    text_puts(self->out, has_brace ? " " : "\n");
    if (has_brace)
        open_brace(self, index, round->end);
    close_braces(self, index + 1);
}

static void format_version_as(const struct casefile *file, int version, struct text *out)
{
    AUTO_FREE size_t *ends =
        memory_zeroed(file->outline.spans.count + file->outline.sentence_count, sizeof *ends);
    struct writer writer = {file, out, ends, .next_span = 1};
    text_printf(out, "bediv-case %d\nproperty %s\n", version, file->property);
    if (*file->finding)
        text_printf(out, "finding %s\n", file->finding);
    for (size_t i = 0; i <= file->choices.count; i++) {
        if (file->has_input_hash && i == MIN(file->input_at, file->choices.count)) {
            indent(&writer);
            text_printf(out, "input-hash %016" PRIx64 "\n", file->input_hash);
        }
        open_sentences(&writer, i);
        if (i < file->choices.count)
            format_line(&writer, i);
    }
    text_puts(out, "end\n");
}

void casefile_format(const struct casefile *file, struct text *out)
{
    format_version_as(file, CASEFILE_VERSION, out);
}

void casefile_format_former(struct view former, const char *command, struct text *out)
{
    AUTO_FREE char *copy = memory_copy(former.data, former.size);
    text_printf(out, "\n# Before %s:\n", command);
    for (char *rest = copy, *line; (line = strsep(&rest, "\r\n"));)
        if (*line)
            text_printf(out, "%s%s\n", *line == '#' ? "" : "# ", line);
}

/* It hashes the text that format 1 has, so that a case's name is the same in every format. */
uint64_t casefile_name(const struct casefile *file)
{
    CLEANUP(text_free) struct text text = {0};
    format_version_as(&(struct casefile){file->property, file->choices}, 1, &text);
    return hash_bytes(text.data, text.size, 0);
}

bool casefile_write(const struct casefile *file, const char *path, struct error *error)
{
    CLEANUP(text_free) struct text text = {0};
    casefile_format(file, &text);
    return file_write_synced(path, text.data, text.size, error);
}
