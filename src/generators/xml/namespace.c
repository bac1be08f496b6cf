#include "generators/xml/namespace.h"

#include "generators/emit.h"

enum { NONE_ONE_IN = 8 };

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
    if (!rng || !words->namespace_count || !rng_below(rng, NONE_ONE_IN))
        return view_of("");
    return words->namespaces[rng_below(rng, (uint32_t)words->namespace_count)];
}

void namespace_collect(struct dictionary *words)
{
    for (size_t i = 0; i < words->count; i++) {
        struct view uri = uri_in(words->words[i]);
        if (!uri.size || !has(NULL, uri))
            continue;
        APPEND(words->namespaces, words->namespace_count, uri);
    }
}

const char *namespace_draw(bd_case *c)
{
    struct namespaces namespaces = {{has, make}, c->words};
    struct view uri = draw_from_language(c, CHOICE_TOKEN, &namespaces.language);
    return memcpy(bd_alloc(c, uri.size + 1), uri.data, uri.size);
}
