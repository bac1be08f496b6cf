#include "generators/file_head.h"

#include "base/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <strings.h>

#define UTF8 "UTF-8"

enum { LONGEST_NAME = 40, MOST_GROWTH = 8, ROOM_TO_END = 16 };

/* Without `replaces`, or with an encoding that the system lacks, it can fail and give no data. */
static struct view convert(struct reversible *self, const char *to, const char *from,
                           struct view text, bool replaces)
{
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1)
        return (struct view){0};
    size_t room = MOST_GROWTH * text.size + ROOM_TO_END;
    char *start = reversible_take(self, room);
    char *out = start;
    bool done = true;
    while (done && iconv(converter, (char **)&text.data, &text.size, &out, &room) == (size_t)-1) {
        done = replaces && errno == EILSEQ &&
               iconv(converter, &(char *){"_"}, &(size_t){1}, &out, &room) != (size_t)-1;
        size_t size = utf8_decode(text.data, text.size, &(uint32_t){0});
        text = view_skip(text, MAX(size, 1));
    }
    done &= iconv(converter, NULL, NULL, &out, &room) != (size_t)-1;
    iconv_close(converter);
    return (struct view){done ? start : NULL, (size_t)(out - start)};
}

static size_t size_of_name(struct view text)
{
    size_t size = 0;
    while (size < MIN(text.size, LONGEST_NAME) && text.data[size] &&
           (digit_value(text.data[size]) < 10 || (unsigned)((text.data[size] | ' ') - 'a') < 26 ||
            strchr("._-", text.data[size])))
        size++;
    return size;
}

static size_t scan_head(const struct reversible *self, struct view text)
{
    (void)self;
    size_t size = size_of_name(text);
    return size && view_starts_with(view_skip(text, size), " ") ? text.size : NO_PIECE;
}

static const struct piece head = {CHOICE_VERBATIM, "a file's head", scan_head, EXAMPLES(UTF8 " ")};

static const char *name_of(struct reversible *self, struct view text)
{
    size_t size = size_of_name(text);
    char *name = reversible_take(self, size + 1);
    *(char *)mempcpy(name, text.data, size) = '\0';
    return name;
}

/* JSON and XML start with a byte-order mark or with ASCII. */
static const char *find_encoding(struct reversible *self, declaration_scanner *scan)
{
    struct view text = self->ahead;
    struct view declared = view_of(UTF8);
    if (view_starts_with(text, "\xff\xfe") || (text.size > 1 && text.data[0] && !text.data[1]))
        return "UTF-16LE";
    if (view_starts_with(text, "\xfe\xff") || (text.size > 1 && !text.data[0] && text.data[1]))
        return "UTF-16BE";
    if (scan)
        scan(text, &declared);
    return size_of_name(declared) ? name_of(self, declared) : UTF8;
}

static void decode(struct reversible *self, const char *encoding)
{
    struct view text = convert(self, UTF8, encoding, self->text, false);
    struct view again = text.data ? convert(self, encoding, UTF8, text, false) : text;
    if (again.data && view_equals(again, self->text))
        self->text = self->ahead = text;
    else
        reversible_fail(self, "it cannot be read and written again as %s", encoding);
    self->is_decoded = true;
}

static struct view parse_head(struct reversible *self, declaration_scanner *scan)
{
    const char *encoding = find_encoding(self, scan);
    if (strcasecmp(encoding, UTF8) != 0)
        decode(self, encoding);
    size_t size =
        view_starts_with(self->ahead, UTF8_BYTE_ORDER_MARK) ? strlen(UTF8_BYTE_ORDER_MARK) : 0;
    size += scan ? scan(view_skip(self->ahead, size), &(struct view){0}) : 0;
    char *room = reversible_take(self, strlen(encoding) + 1 + size);
    char *end = mempcpy(mempcpy(stpcpy(room, encoding), " ", 1), self->ahead.data, size);
    return (struct view){room, (size_t)(end - room)};
}

const char *file_head_put(struct reversible *self, declaration_scanner *scan)
{
    struct view text = reversible_note(self, &head, self->c ? view_of("") : parse_head(self, scan));
    reversible_put(self, view_skip(text, size_of_name(text) + 1));
    return name_of(self, text);
}

void file_head_encode(struct reversible *self, const char *encoding)
{
    if (!self->c || strcasecmp(encoding, UTF8) == 0)
        return;
    struct view text =
        convert(self, encoding, UTF8, (struct view){self->out->data, self->out->size}, true);
    if (!text.data)
        bd_impl_reject(self->c, "the generator", "that this system has its file's encoding");
    self->out->size = 0;
    bd_write(self->out, text.data, text.size);
}
