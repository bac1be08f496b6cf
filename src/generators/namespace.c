#include "generators/namespace.h"

#include "case/dictionary.h"
#include "generators/emit.h"

enum { WORDS_SEARCHED = 256, NONE_ONE_IN = 8 };

struct namespaces {
    struct language language;
    const struct dictionary *words;
};

static bool is_in_uri(char byte)
{
    return byte > ' ' && byte < 0x7f && !strchr("\"'<>&\\^`{|}", byte);
}

/* The URI that a word such as xmlns="urn:a" holds, unless XML reserves it. */
static struct view uri_in(struct view word)
{
    const char *colon = memmem(word.data, word.size, "://", strlen("://"));
    colon = colon ? colon : memmem(word.data, word.size, "urn:", strlen("urn:"));
    if (!colon)
        return view_of("");
    struct view uri = {colon, 0};
    while (uri.data > word.data && uri.data[-1] >= 'a' && uri.data[-1] <= 'z')
        uri.data--;
    while (uri.data + uri.size < word.data + word.size && is_in_uri(uri.data[uri.size]))
        uri.size++;
    bool is_reserved = view_is(uri, "http://www.w3.org/2000/xmlns/") ||
                       view_is(uri, "http://www.w3.org/XML/1998/namespace");
    return is_reserved ? view_of("") : uri;
}

static bool has(struct language *language, struct view text)
{
    (void)language;
    return !text.size || uri_in(text).size == text.size;
}

static struct view make(struct language *language, struct rng *rng)
{
    const struct dictionary *words = ((struct namespaces *)language)->words;
    struct view chosen = view_of("");
    if (!rng || !rng_below(rng, NONE_ONE_IN))
        return chosen;
    size_t first = rng_below(rng, (uint32_t)words->count);
    for (uint32_t i = 0, found = 0; i < MIN(words->count, WORDS_SEARCHED); i++) {
        struct view uri = uri_in(words->words[(first + i) % words->count]);
        if (uri.size && has(language, uri) && !rng_below(rng, ++found))
            chosen = uri;
    }
    return chosen;
}

const char *namespace_draw(bd_case *c)
{
    struct namespaces namespaces = {{has, make}, c->words};
    return draw_from_language(c, CHOICE_TOKEN, &namespaces.language).data;
}
