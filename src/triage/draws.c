#include "triage/draws.h"

#include "base/file.h"
#include "case/casefile.h"
#include "executor/stack.h"

#include <stdlib.h>

enum { LARGEST_SOURCE = 16 << 20, LONGEST_LINE = 100, WIDEST_COLUMN = 28 };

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

static int text_size(const struct listed_draw *draw)
{
    return (int)strnlen(draw->text, sizeof draw->text);
}

static void add_listed(const struct listed_draw *draws, size_t count, struct text *out)
{
    uintptr_t calls[RECORD_MAX_DRAWS] = {0};
    int width = 0;
    for (size_t i = 0; i < count; i++) {
        calls[i] = draws[i].caller - 1;
        width = MAX(width, MIN(text_size(&draws[i]), WIDEST_COLUMN));
    }
    struct stack places = stack_of_addresses(calls, count);
    struct source_file file = {0};
    for (size_t i = 0; i < count; i++) {
        const struct stack_frame *frame = &places.frames[i];
        struct view line = frame->has_source ? line_at(&file, frame->place) : view_of("");
        text_printf(out, "%-*.*s  %s%s%.*s\n", width, text_size(&draws[i]), draws[i].text,
                    file_name(frame->place), line.size ? ": " : "",
                    (int)MIN(line.size, LONGEST_LINE), line.data);
    }
    free(file.path);
    text_free(&file.contents);
    stack_free(&places);
}

void draws_format(const struct record *record, struct text *out)
{
    struct choices choices = record_choices(record);
    size_t listed = record->state->draws_listed;
    size_t count = listed ? listed : choices_is_sound(&choices) ? choices.count : 0;
    size_t shown = MIN(count, RECORD_MAX_DRAWS);
    if (listed)
        add_listed(record->draws, shown, out);
    for (size_t i = 0; !listed && i < shown; i++) {
        casefile_format_choice(&choices, i, out);
        text_puts(out, "\n");
    }
    if (shown < count)
        text_printf(out, "... and %zu more\n", count - shown);
}
