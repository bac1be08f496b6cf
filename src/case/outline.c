#include "case/outline.h"

bool outline_has_range(enum choice_kind kind)
{
    return (kind >= CHOICE_CHOOSE && kind <= CHOICE_DOUBLE) || kind == CHOICE_BYTES ||
           kind == CHOICE_STRING;
}

struct draw_range outline_range(const struct outline *outline, size_t index)
{
    return outline->ranges ? outline->ranges[index] : RANGE_UNKNOWN;
}

struct view outline_sentence_text(const struct outline *outline, const struct sentence *sentence)
{
    struct view rest = view_skip(outline->text, sentence->offset);
    return (struct view){rest.data, MIN(rest.size, sentence->size)};
}

bool outline_is_round(const struct outline *outline, const struct choices *choices, size_t number)
{
    const struct span *span = &outline->spans.items[number];
    const struct choice *first = &choices->items[span->first];
    return first->kind == CHOICE_REPEAT && first->value &&
           (number == outline->spans.count || span[1].first != span->first);
}

/* ---- As one block: this head, and then the parts in its order ---- */

struct head {
    uint32_t range_count, span_count, sentence_count, text_size;
};

static size_t size_of(struct head head)
{
    return sizeof head + head.range_count * sizeof(struct draw_range) +
           head.span_count * sizeof(struct span) + head.sentence_count * sizeof(struct sentence) +
           head.text_size;
}

static struct head head_of(const struct outline *outline, size_t count)
{
    return (struct head){outline->ranges ? (uint32_t)count : 0, (uint32_t)outline->spans.count,
                         (uint32_t)outline->sentence_count, (uint32_t)outline->text.size};
}

size_t outline_packed_size(const struct outline *outline, size_t count)
{
    return size_of(head_of(outline, count));
}

void outline_pack(const struct outline *outline, size_t count, void *block)
{
    struct head head = head_of(outline, count);
    char *at = mempcpy(block, &head, sizeof head);
    if (head.range_count)
        at = mempcpy(at, outline->ranges, count * sizeof(struct draw_range));
    if (head.span_count)
        at = mempcpy(at, outline->spans.items + 1, head.span_count * sizeof(struct span));
    if (head.sentence_count)
        at = mempcpy(at, outline->sentences, head.sentence_count * sizeof(struct sentence));
    if (head.text_size)
        memcpy(at, outline->text.data, head.text_size);
}

struct outline outline_unpack(const void *block, size_t size, size_t count)
{
    struct head head = {0};
    memcpy(&head, block, MIN(size, sizeof head));
    if (size < size_of(head) || (head.range_count && head.range_count != count))
        return (struct outline){0};
    const struct draw_range *ranges = (const struct draw_range *)((const struct head *)block + 1);
    const struct span *spans = (const struct span *)(ranges + head.range_count);
    const struct sentence *sentences = (const struct sentence *)(spans + head.span_count);
    return (struct outline){head.range_count ? ranges : NULL,
                            {spans - 1, head.span_count},
                            sentences,
                            head.sentence_count,
                            {(const char *)(sentences + head.sentence_count), head.text_size}};
}
