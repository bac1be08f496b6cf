/* Any pattern is either refused with a cause, or makes a language whose functions agree. */
#include "generators/regex/regex.h"
#include "soup.h"

enum { LONGEST_EDITED = 300, SIMPLIFICATIONS = 8 };

static struct view copy_of(bd_case *c, struct view text)
{
    return (struct view){memcpy(bd_alloc(c, text.size), text.data, text.size), text.size};
}

static void check_parts(bd_case *c, struct parts parts, size_t size)
{
    for (size_t i = 0; i < parts.count; i++) {
        struct stretch stretch = parts.items[i].stretch;
        BD_CHECK(c, stretch.from <= stretch.to && stretch.to <= size);
        BD_CHECK(c, !i || parts.items[i - 1].stretch.from <= stretch.from);
    }
}

static void check_text(bd_case *c, struct regex *regex, struct view text, struct rng *rng)
{
    struct language *language = &regex->language;
    BD_CHECK(c, text.size >= regex->tree->length.min);
    BD_CHECK(c, regex->has_anchors || language_compare(language->make(language, NULL), text) <= 0);
    if (text.size > LONGEST_EDITED)
        return;
    BD_CHECK(c, language->has(language, text));
    check_parts(c, matcher_parse(regex->matcher, text), text.size);
    BD_CHECK(c, language->has(language, language->mutate(language, text, rng)));
    for (int i = 0; i < SIMPLIFICATIONS; i++) {
        struct view simpler = language->simplify(language, text, rng_below(rng, 1U << i));
        BD_CHECK(c, !simpler.data || language->has(language, simpler));
        BD_CHECK(c, !simpler.data || regex->has_anchors || language_compare(simpler, text) <= 0);
    }
}

static const char *draw_pattern(bd_case *c)
{
    // clang-format off
    static const char *const pieces[] = {
        "(", ")", "(?:", "(?P<n>", "(?", "(a|b)", "(a*)", "(|\\b)", "|", "*", "+", "?", "{2}", "{0}",
        "{0,3}", "{2,}", "{", "}", ",", "{999}", "[", "[^", "]", "[a-c]", "[:alpha:]", "[:", "^", "$",
        "\\b", "\\B", "\\d", "\\W", "\\s", "\\x{10ffff}", "\\ud7ff", "\\0", "a", "b", "\xc3\xa9"};
    // clang-format on
    bd_buf *out = bd_buf_new(c);
    BD_REPEAT(c, 1, 30)
        put_piece(c, out, pieces, LENGTH(pieces));
    bd_slice pattern = bd_buf_slice(out);
    bd_input(c, pattern.data, pattern.size);
    return pattern.data;
}

BD_PROPERTY(patterns, c)
{
    const char *pattern = draw_pattern(c);
    struct rng rng = rng_seeded(bd_uint64(c, 0, 1000));
    struct error *error = BD_NEW(c, struct error);
    struct regex *regex = regex_compile(pattern, error);
    if (!regex) {
        BD_CHECK(c, strstr(error->message, "at offset"));
        return;
    }
    BD_DEFER(c, regex_free, regex);
    check_text(c, regex, copy_of(c, regex->language.make(&regex->language, NULL)), &rng);
    check_text(c, regex, copy_of(c, regex->language.make(&regex->language, &rng)), &rng);
}
