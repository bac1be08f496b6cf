#include "generators/emit.h"

#include "base/utf8.h"
#include "case/drawlist.h"

unsigned emit_begin(bd_case *c, const char *generator, unsigned newest)
{
    drawlist_begin_value(c);
    return draw_version(c, generator, newest, newest);
}

unsigned emit_begin_document(bd_case *c, const char *generator)
{
    drawlist_begin_value(c);
    return draw_version(c, generator, VERSION_OF_FRESH, VERSION_OF_FILES);
}

bd_slice emit_end(bd_case *c, uintptr_t caller, const char *generator, bd_buf *out)
{
    if (UNLIKELY(c->watcher) && c->watcher->end_document)
        c->watcher->end_document(c->watcher);
    bd_slice text = bd_buf_slice(out);
    drawlist_end_value(c);
    if (drawlist_is_on(c))
        drawlist_add_text(c, caller, generator, text);
    return text;
}

/* bd_printf would cost as much as several draws. */
void emit_number(bd_buf *out, int64_t number)
{
    uint64_t magnitude = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    size_t size = 1U + (number < 0) + (magnitude > 9) + (magnitude > 99);
    for (uint64_t rest = magnitude / 1000; rest; rest /= 10)
        size++;
    char *start = buf_extend(out, size);
    char *at = start + size;
    *start = '-';
    do
        *--at = (char)('0' + magnitude % 10);
    while (magnitude /= 10);
}

void emit_hex(bd_buf *out, uint32_t number, unsigned digits, bool upper_case)
{
    const char *alphabet = upper_case ? "0123456789ABCDEF" : "0123456789abcdef";
    while (digits--)
        bd_write(out, alphabet + (number >> 4 * digits & 15), 1);
}

void emit_character(bd_buf *out, uint32_t character)
{
    char bytes[4];
    bd_write(out, bytes, utf8_encode(bytes, character));
}

struct vocabulary emit_vocabulary(const char *const *words)
{
    struct vocabulary vocabulary = {words, 0};
    while (words && words[vocabulary.count])
        vocabulary.count++;
    return vocabulary;
}

bd_slice emit_draw_word(bd_case *c, const struct vocabulary *vocabulary)
{
    if (!vocabulary->count)
        return bd_word(c);
    const char *word = vocabulary->words[bd_impl_pick(c, vocabulary->count)];
    return (bd_slice){word, strlen(word)};
}

unsigned emit_check_depth(bd_case *c, const char *generator, unsigned max_depth)
{
    if (max_depth > EMIT_DEPTH_LIMIT)
        bd_impl_misuse(c, "%s: max_depth (%u) is above the limit of %d", generator, max_depth,
                       EMIT_DEPTH_LIMIT);
    return max_depth ? max_depth : EMIT_DEFAULT_DEPTH;
}

bool emit_check_paper(bd_case *c, const char *generator, bd_profile profile)
{
    if (profile != BD_PROFILE_DEFAULT && profile != BD_PROFILE_PAPER)
        bd_impl_misuse(c, "%s: there is no profile %d", generator, (int)profile);
    return profile == BD_PROFILE_PAPER;
}
