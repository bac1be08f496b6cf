#include "case/domain.h"

#include "case/dictionary.h"

const char language_ascii_order[ASCII_COUNT + 1] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
    " !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
    "\n\t\r\0\1\2\3\4\5\6\7\10\13\14\16\17\20\21\22\23\24\25\26\27\30\31\32\33\34\35\36\37\177";

static size_t rank_of_byte(char byte)
{
    const char *place = memchr(language_ascii_order, byte, ASCII_COUNT);
    return place ? (size_t)(place - language_ascii_order) : (uint8_t)byte;
}

int language_compare(struct view a, struct view b)
{
    for (size_t i = 0; a.size == b.size && i < a.size; i++)
        if (a.data[i] != b.data[i])
            return rank_of_byte(a.data[i]) < rank_of_byte(b.data[i]) ? -1 : 1;
    return COMPARE(a.size, b.size);
}

uint64_t domain_rank(const struct domain *domain, uint64_t value)
{
    if (domain->kind == CHOICE_DOUBLE || domain->kind == CHOICE_ANY_DOUBLE)
        return double_rank(value);
    return domain->kind == CHOICE_INT ? value ^ SIGN_BIT : value;
}

uint64_t domain_unrank(const struct domain *domain, uint64_t rank)
{
    if (domain->kind == CHOICE_DOUBLE || domain->kind == CHOICE_ANY_DOUBLE)
        return double_unrank(rank);
    return domain->kind == CHOICE_INT ? rank ^ SIGN_BIT : rank;
}

bool domain_has_real(const struct domain *domain, uint64_t bits)
{
    uint64_t rank = domain_rank(domain, bits);
    return domain->kind == CHOICE_ANY_DOUBLE ||
           (rank >= domain_rank(domain, domain->lo) && rank <= domain_rank(domain, domain->hi));
}

size_t alphabet_take(const struct alphabet *alphabet, struct view *text)
{
    for (size_t index = 0; index < alphabet->count; index++) {
        struct view character = alphabet_character(alphabet, index);
        if (character.data[0] == text->data[0] && character.size <= text->size &&
            memcmp(character.data, text->data, character.size) == 0) {
            *text = view_skip(*text, character.size);
            return index;
        }
    }
    return alphabet->count;
}

bool domain_has_text(const struct domain *domain, struct view text)
{
    /* A saved word replays as itself, whichever dictionary is loaded now. */
    if (domain->kind == CHOICE_WORD)
        return true;
    if (domain_has_language(domain))
        return domain->language->has(domain->language, text);
    size_t length = text.size;
    if (domain->kind == CHOICE_STRING)
        for (length = 0; text.size; length++)
            if (alphabet_take(domain->alphabet, &text) == domain->alphabet->count)
                return false;
    return length >= domain->lo && length <= domain->hi;
}

uint64_t domain_put_text(const struct domain *domain, struct view text)
{
    if (text.size && text.size <= domain->room_size)
        memcpy(domain->room, text.data, text.size);
    return text.size;
}

static uint64_t put_shortest(const struct domain *domain)
{
    if (domain->lo == 0 || domain->lo > domain->room_size)
        return domain->lo;
    struct view unit = {"", 1};
    if (domain->kind == CHOICE_STRING)
        unit = alphabet_character(domain->alphabet, 0);
    size_t size = domain->lo * unit.size;
    for (size_t at = 0; size <= domain->room_size && at < size; at += unit.size)
        memcpy(domain->room + at, unit.data, unit.size);
    return size;
}

static uint64_t first_weighted(const struct domain *domain)
{
    size_t index = 0;
    while (!domain->weights[index])
        index++;
    return index;
}

uint64_t domain_simplest(const struct domain *domain)
{
    switch (domain->kind) {
    case CHOICE_WEIGHTED:
        return first_weighted(domain);
    case CHOICE_BYTES:
    case CHOICE_STRING:
        return put_shortest(domain);
    case CHOICE_WORD:
        return domain_put_text(domain, domain->words->words[0]);
    case CHOICE_GENERATOR:
    case CHOICE_TOKEN:
    case CHOICE_VERBATIM:
        return domain_put_text(domain, domain->language->make(domain->language, NULL));
    case CHOICE_VERSION:
        return domain->fresh;
    default:
        if (domain_has_value(domain, 0))
            return 0;
        return domain_rank(domain, domain->lo) > domain_rank(domain, 0) ? domain->lo : domain->hi;
    }
}
