#include "details/excerpt.h"

#include <inttypes.h>

static void add(struct excerpt *excerpt, struct view text)
{
    size_t size = MIN(text.size, EXCERPT_SIZE - excerpt->size);
    if (size)
        memcpy(excerpt->bytes + excerpt->size, text.data, size);
    excerpt->size += (uint32_t)size;
    excerpt->whole_size += text.size;
}

void excerpt_take(struct excerpt *excerpt, const struct record *record, bool is_valid)
{
    excerpt->whole_size = excerpt->size = 0;
    excerpt->is_input = record->state->has_input;
    excerpt->is_valid = is_valid;
    if (excerpt->is_input) {
        add(excerpt, record_input(record));
        excerpt->whole_size = record->state->input_size;
        return;
    }
    add(excerpt, record_arguments(record));
    add(excerpt, record_notes(record));
    size_t draws = excerpt->size ? 0 : MIN(record->state->draws_listed, RECORD_MAX_DRAWS);
    for (size_t i = 0; i < draws; i++) {
        add(excerpt, view_of(record->draws[i].text));
        add(excerpt, view_of("\n"));
    }
}

void excerpt_format(const struct excerpt *excerpt, struct text *out)
{
    size_t size = MIN(excerpt->size, EXCERPT_SIZE);
    text_printf(out, "\"is_input\": %s, \"valid\": %s, \"size\": %" PRIu64 ", \"is_whole\": %s, ",
                excerpt->is_input ? "true" : "false", excerpt->is_valid ? "true" : "false",
                excerpt->whole_size, size == excerpt->whole_size ? "true" : "false");
    if (excerpt->is_input && text_is_binary(excerpt->bytes, size)) {
        text_puts(out, "\"hex\": \"");
        for (size_t i = 0; i < size; i++)
            text_printf(out, "%02x", (uint8_t)excerpt->bytes[i]);
        text_puts(out, "\"");
        return;
    }
    CLEANUP(text_free) struct text shown = {0};
    text_show(&shown, excerpt->bytes, size);
    text_puts(out, "\"text\": ");
    text_json(out, text_view(&shown).data);
}
