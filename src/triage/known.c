#include "triage/known.h"

#include "base/lines.h"
#include "triage/failure_id.h"

#include <ctype.h>

enum { LARGEST_FILE = 1 << 20, DIGITS = 8 };

/* What a list or a spreadsheet puts round an ID, and the bytes of a no-break space. */
#define SEPARATORS " \t,;:\"'`\xc2\xa0"

static bool is_id(const char *word)
{
    const char *kind = failure_kind_name(failure_kind_of_id(word));
    struct view digits = view_skip(view_of(word), strlen(kind) + 1);
    return view_starts_with(view_of(word), kind) && word[strlen(kind)] == '-' &&
           digits.size == DIGITS && view_to_number(digits, 16, &(uint64_t){0});
}

/* Words after an ID are a remark, which could as well say that a second ID is not to be known. */
static bool parse_line(struct strings *ids, struct view line, bool may_be_title,
                       struct error *error)
{
    AUTO_FREE char *text = memory_copy(line.data, line.size);
    text[strcspn(text, "#")] = '\0';
    for (char *at = text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    size_t words = 0;
    bool has_id = false;
    bool has_number = strpbrk(text, "0123456789") && strchr(text, '-');
    for (char *rest = text, *word; (word = strsep(&rest, SEPARATORS));) {
        words += *word && strcmp(word, "-") != 0 && strcmp(word, "*") != 0;
        if (!is_id(word))
            continue;
        if (words > 1)
            return error_set(error,
                             "%s is not first on its line; write one ID a line, and # before "
                             "a comment",
                             word);
        strings_add(ids, text_format("%s", word));
        has_id = true;
    }
    return has_id || !words || (may_be_title && !has_number) ||
           error_set(error, "'%.*s' is not a finding's ID, such as crash-418f6dff",
                     VIEW_BRIEFLY(line));
}

bool known_parse(struct strings *ids, struct view text, struct error *error)
{
    struct lines lines = {text};
    bool is_first = true;
    for (struct view line; lines_next(&lines, &line); is_first = false)
        if (!parse_line(ids, line, is_first, error))
            return error_set(error, "line %zu: %s", lines.number, error->message);
    return true;
}

bool known_load(struct strings *ids, const struct strings *paths, struct error *error)
{
    for (size_t i = 0; i < paths->count; i++) {
        CLEANUP(text_free) struct text text = {0};
        if (!file_read_text(paths->items[i], LARGEST_FILE, &text, error))
            return error_set(error, "--known: %s", error->message);
        if (!known_parse(ids, text_view(&text), error))
            return error_set(error, "%s, %s", paths->items[i], error->message);
    }
    return true;
}
