/* A string view: a range of bytes that it does not own, and that need not end in a NUL. */
#ifndef BEDIV_BASE_VIEW_H
#define BEDIV_BASE_VIEW_H

#include "base/text.h"

#include <string.h>

struct view {
    const char *data;
    size_t size;
};

/* Takes the first blank-delimited word off the front of `line`, and the blanks after it. */
struct view view_take_word(struct view *line);

static inline struct view text_view(const struct text *text)
{
    return (struct view){text->data ? text->data : "", text->size};
}

static inline struct view view_of(const char *string)
{
    return (struct view){string, strlen(string)};
}

static inline struct view view_skip(struct view view, size_t count)
{
    count = MIN(count, view.size);
    return count ? (struct view){view.data + count, view.size - count} : view;
}

static inline bool view_equals(struct view one, struct view other)
{
    return one.size == other.size && (!one.size || memcmp(one.data, other.data, one.size) == 0);
}

/* The spaces, tabs and line ends that start it. */
static inline size_t view_count_blanks(struct view view)
{
    size_t count = 0;
    while (count < view.size && (view.data[count] == ' ' || view.data[count] == '\n' ||
                                 view.data[count] == '\t' || view.data[count] == '\r'))
        count++;
    return count;
}

static inline struct view view_skip_blanks(struct view view)
{
    return view_skip(view, view_count_blanks(view));
}

struct view view_trim(struct view view);
bool view_is(struct view view, const char *string);
bool view_starts_with(struct view view, const char *prefix);
bool view_ends_with(struct view view, const char *suffix);

/* Of a decimal or hex digit; otherwise 16. */
static inline unsigned digit_value(char byte)
{
    unsigned digit = (unsigned)(byte - '0');
    unsigned letter = (unsigned)((byte | ' ') - 'a');
    return digit < 10 ? digit : letter < 6 ? 10 + letter : 16;
}

/* Reads the whole view as digits in base 10 or 16. Fails on anything else, and on overflow. */
bool view_to_number(struct view view, unsigned base, uint64_t *number);

/* Writes a number's digits at the end of `room`. It is for where printf would be too slow. */
enum { VIEW_NUMBER_SIZE = 20 };
struct view view_of_number(uint64_t number, bool is_signed, char room[VIEW_NUMBER_SIZE]);

/* Reads the whole view as strtod does in the C locale. */
bool view_to_double(struct view view, double *number);

/* For quoting a view in a message with "%.*s". */
#define VIEW_BRIEFLY(view) (int)MIN((view).size, 60), (view).data

#endif
