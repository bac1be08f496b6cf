#include "triage/message.h"

#include "base/hash.h"

#include <ctype.h>

enum { MOST_TEXTS_REMOVED = 1000 };

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter & 0x80;
}

/* A text that the format has itself is no argument. */
static void blank_out(char *message, struct view text, struct view format)
{
    text.size = strnlen(text.data, text.size);
    if (!text.size || memmem(format.data, format.size, text.data, text.size))
        return;
    char *end = message + strlen(message);
    for (char *at = message; (at = memmem(at, (size_t)(end - at), text.data, text.size)); at++)
        if ((at == message || !is_in_word(at[-1])) && !is_in_word(at[text.size]))
            memset(at, ' ', text.size);
}

/* A quote inside the text is mostly escaped, or has a letter after it. */
static const char *skip_quoted(const char *at)
{
    const char *end = at + 1;
    while (*end && (*end != *at || end[-1] == '\\' || is_in_word(end[1])))
        end++;
    return end + (*end != '\0');
}

static bool is_number(struct view word)
{
    return isdigit((unsigned char)word.data[0]) || view_is(word, "nan") || view_is(word, "inf") ||
           view_is(word, "nil") || strspn(word.data, "0123456789abcdefABCDEF") >= word.size;
}

static uint64_t hash_words(const char *at)
{
    uint64_t hash = 0;
    for (const char *start = at; *at;) {
        size_t size = 0;
        while (is_in_word(at[size]))
            size++;
        if (strchr("\"'`", *at) && (at == start || !is_in_word(at[-1]))) {
            at = skip_quoted(at);
            continue;
        }
        if (size ? !is_number((struct view){at, size}) : strchr("<>=!", *at) != NULL)
            hash = hash_bytes(at, MAX(size, 1), hash);
        at += MAX(size, 1);
    }
    return hash;
}

uint64_t message_hash(const struct record *record)
{
    struct view whole = record_message(record);
    AUTO_FREE char *message = memory_copy(whole.data, whole.size);
    const char *start = record->state->format;
    struct view format = {start, strnlen(start, sizeof record->state->format)};
    struct choices choices = record_choices(record);
    blank_out(message, record_input(record), format);
    size_t count = choices_is_sound(&choices) ? MIN(choices.count, MOST_TEXTS_REMOVED) : 0;
    for (size_t i = 0; i < count; i++)
        if (choice_form(choices.items[i].kind) == FORM_TEXT)
            blank_out(message, choices_text(&choices, i), format);
    return hash_words(message);
}
