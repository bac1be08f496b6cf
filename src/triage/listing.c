#include "triage/listing.h"

#include "base/file.h"
#include "base/units.h"
#include "case/casefile.h"
#include "executor/stack.h"

enum {
    ARGUMENT_SHOWN = 8 << 10,
    LARGEST_SOURCE = 16 << 20,
    LONGEST_LINE = 100,
    WIDEST_COLUMN = 28
};

/* ---- Arguments ---- */

static size_t next_mark(const struct record *record, const struct explanation *explanation,
                        size_t after)
{
    size_t next = SIZE_MAX;
    for (size_t i = 0; explanation && i < explanation->count; i++) {
        uint32_t part = explanation->regions[i].part;
        size_t end = part ? record->parts[part].text_end : 0;
        next = end > after ? MIN(next, end) : next;
    }
    return next;
}

void listing_add_arguments(const struct record *record, const struct explanation *explanation,
                           struct text *out)
{
    struct view all = record_arguments(record);
    CLEANUP(text_free) struct text marked = {0};
    for (size_t at = 0, mark; at < all.size; at = mark) {
        mark = next_mark(record, explanation, at);
        text_append(&marked, all.data + at, MIN(mark, all.size) - at);
        text_puts(&marked, mark < all.size ? " " LISTING_FREE : "");
    }
    text_end_line(&marked);
    for (struct view rest = text_view(&marked); rest.size;) {
        size_t size = (size_t)((const char *)memchr(rest.data, '\n', rest.size) - rest.data);
        text_append(out, rest.data, MIN(size, ARGUMENT_SHOWN));
        if (size > ARGUMENT_SHOWN)
            text_printf(out, "... and %s more bytes", units_count(size - ARGUMENT_SHOWN).text);
        text_puts(out, "\n");
        rest = view_skip(rest, size + 1);
    }
}

/* ---- Draws ---- */

/* The source file that was read last. */
struct source_file {
    char *path;
    struct text contents;
};

/* The line at "file:number", or nothing if that cannot be read. */
static struct view line_at(struct source_file *file, const char *place)
{
    char *path = memory_copy(place, (size_t)(strrchr(place, ':') - place));
    if (!file->path || strcmp(path, file->path) != 0) {
        file->contents.size = 0;
        if (!file_read(path, LARGEST_SOURCE, &file->contents, &(struct error){0}))
            file->contents.size = 0;
    }
    free(file->path);
    file->path = path;
    const char *line = file->contents.size ? file->contents.data : "";
    for (unsigned long number = strtoul(strrchr(place, ':') + 1, NULL, 10); number > 1; number--) {
        line += strcspn(line, "\n");
        line += *line == '\n';
    }
    return view_trim((struct view){line, strcspn(line, "\r\n")});
}

static bool is_free(const struct listed_draw *draw, const struct explanation *explanation)
{
    for (size_t i = 0; explanation && i < explanation->count; i++)
        if (explanation->regions[i].first <= draw->first && draw->first < draw->end &&
            draw->end <= explanation->regions[i].end)
            return true;
    return false;
}

static void add_listed(const struct listed_draw *draws, size_t count,
                       const struct explanation *explanation, bool is_only_free, struct text *out)
{
    CLEANUP(strings_free) struct strings texts = {0};
    uintptr_t calls[RECORD_MAX_DRAWS] = {0};
    size_t width = 0;
    for (const struct listed_draw *draw = draws; draw < draws + count; draw++) {
        const char *mark = is_free(draw, explanation) ? " " LISTING_FREE : "";
        if (is_only_free && !*mark)
            continue;
        char *text = text_format("%.*s%s", (int)sizeof draw->text, draw->text, mark);
        width = MAX(width, MIN(strlen(text), WIDEST_COLUMN));
        calls[texts.count] = draw->caller - 1;
        strings_add(&texts, text);
    }
    CLEANUP(stack_free) struct stack places = stack_of_addresses(calls, texts.count);
    struct source_file file = {0};
    for (size_t i = 0; i < texts.count; i++) {
        const struct stack_frame *frame = &places.frames[i];
        struct view line = frame->has_source ? line_at(&file, frame->place) : view_of("");
        text_printf(out, "%-*s  %s%s%.*s\n", (int)width, texts.items[i], file_name(frame->place),
                    line.size ? ": " : "", (int)MIN(line.size, LONGEST_LINE), line.data);
    }
    free(file.path);
    text_free(&file.contents);
}

/* A case that kept no notes has only its bare choices to show. */
void listing_add_draws(const struct record *record, const struct explanation *explanation,
                       bool is_only_free, struct text *out)
{
    struct choices choices = record_choices(record);
    size_t listed = record->state->draws_listed;
    bool is_bare = !listed && !record->state->arguments_size && choices_is_sound(&choices);
    size_t count = is_bare ? choices.count : listed;
    size_t shown = MIN(count, RECORD_MAX_DRAWS);
    if (listed)
        add_listed(record->draws, shown, explanation, is_only_free, out);
    for (size_t i = 0; is_bare && !is_only_free && i < shown; i++) {
        casefile_format_choice(&choices, i, out);
        text_puts(out, "\n");
    }
    if (shown < count && !is_only_free)
        text_printf(out, "... and %zu more\n", count - shown);
}
