#include "case/record.h"

#include "base/error.h"
#include "base/hash.h"

struct record record_create(struct shared *shared, size_t capacity)
{
    struct record record = {.capacity = capacity, .span_capacity = record_most_spans(capacity)};
    record.state = shared_alloc(shared, sizeof *record.state);
    record.choices = shared_alloc(shared, capacity * sizeof *record.choices);
    record.bytes = shared_alloc(shared, capacity);
    record.spans = shared_alloc(shared, (record.span_capacity + 1) * sizeof *record.spans);
    record.ranges = shared_alloc(shared, capacity * sizeof *record.ranges);
    record.sentences = shared_alloc(shared, RECORD_MAX_SENTENCES * sizeof *record.sentences);
    record.sentence_text = shared_alloc(shared, RECORD_MAX_SENTENCE_TEXT);
    record.input = shared_alloc(shared, record_most_input(capacity));
    record.notes = shared_alloc(shared, RECORD_MAX_NOTES);
    record.draws = shared_alloc(shared, RECORD_MAX_DRAWS * sizeof *record.draws);
    record.arguments = shared_alloc(shared, RECORD_MAX_ARGUMENTS);
    record.parts = shared_alloc(shared, (RECORD_MAX_PARTS + 1) * sizeof *record.parts);
    return record;
}

struct outline record_outline(const struct record *record)
{
    const struct record_state *state = record->state;
    if (!state->has_outline)
        return (struct outline){0};
    return (struct outline){
        record->ranges,
        record_spans(record),
        record->sentences,
        MIN(state->sentence_count, RECORD_MAX_SENTENCES),
        {record->sentence_text, MIN(state->sentence_size, RECORD_MAX_SENTENCE_TEXT)}};
}

void record_add_sentence(const struct record *record, size_t first, struct view text,
                         uint64_t stamp)
{
    struct record_state *state = record->state;
    if (state->sentence_count >= RECORD_MAX_SENTENCES ||
        state->sentence_size + text.size > RECORD_MAX_SENTENCE_TEXT)
        return;
    memcpy(record->sentence_text + state->sentence_size, text.data, text.size);
    record->sentences[state->sentence_count++] = (struct sentence){
        (uint32_t)first, state->choice_count, state->sentence_size, (uint32_t)text.size, stamp};
    state->sentence_size += (uint32_t)text.size;
}

struct view record_input(const struct record *record)
{
    return (struct view){record->input,
                         MIN(record->state->input_size, record_most_input(record->capacity))};
}

struct view record_notes(const struct record *record)
{
    size_t size = record->state->notes_size;
    return (struct view){record->notes, MIN(size, RECORD_MAX_NOTES)};
}

struct view record_arguments(const struct record *record)
{
    return (struct view){record->arguments,
                         MIN(record->state->arguments_size, RECORD_MAX_ARGUMENTS)};
}

struct view record_place(const struct record *record)
{
    const char *place = record->state->place;
    return (struct view){place, strnlen(place, sizeof record->state->place)};
}

struct view record_message(const struct record *record)
{
    const char *message = record->state->message;
    return (struct view){message, strnlen(message, sizeof record->state->message)};
}

void record_warn(const struct record *record, const char *warning)
{
    snprintf(record->state->warning, sizeof record->state->warning, "%s", warning);
}

void record_print_warning(const struct record *record)
{
    char *note = record->state->note;
    char *warning = record->state->warning;
    if (*note)
        note_print("%.*s", (int)sizeof record->state->note, note);
    if (*warning)
        warning_print("%.*s", (int)sizeof record->state->warning, warning);
    *note = *warning = '\0';
}

uint64_t record_input_hash(const struct record *record)
{
    struct view input = record_input(record);
    return hash_bytes(input.data, input.size, 0);
}
