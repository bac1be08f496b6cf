/* bd_utf8: the language of all well-formed UTF-8 between two lengths. */
#include "base/utf8.h"

#include "case/draw.h"
#include "generators/regex/run.h"

struct utf8_language {
    struct language language;
    struct run run;
};

static const struct run *run_of(const struct language *language)
{
    return &((const struct utf8_language *)language)->run;
}

static size_t longest_prefix(struct language *language, struct view text)
{
    struct counts bounds = run_of(language)->length;
    size_t at = 0;
    size_t length = 0;
    for (; at < text.size && length < bounds.max; length++) {
        size_t size = utf8_decode(text.data + at, text.size - at, &(uint32_t){0});
        if (!size)
            break;
        at += size;
    }
    return length >= bounds.min ? at : SIZE_MAX;
}

static bool has(struct language *language, struct view text)
{
    return longest_prefix(language, text) == text.size;
}

static struct view make(struct language *language, struct rng *rng)
{
    const struct run *run = run_of(language);
    struct text *out = &editor_begin(view_of(""), 0)->result;
    run_write(run, rng ? run_draw_count(run->length, CHOICE_LIMIT, rng) : run->length.min, rng,
              out);
    return text_view(out);
}

static struct view mutate(struct language *language, struct view text, struct rng *rng)
{
    struct editor *editor = editor_begin(text, 0);
    run_mutate(run_of(language), editor, (struct stretch){0, text.size}, rng);
    return text_view(&editor->result);
}

/* A failure that needs so many bytes would otherwise keep the long characters that it has. */
static struct view simplify(struct language *language, struct view text, size_t number)
{
    const struct run *run = run_of(language);
    if (text.size <= run->length.max && !utf8_is_ascii(text.data, text.size) && number-- == 0) {
        struct text *out = &editor_begin(view_of(""), 0)->result;
        run_write(run, text.size, NULL, out);
        return text_view(out);
    }
    struct editor *editor = editor_begin(text, number);
    bool found = run_simplify(run, editor, (struct stretch){0, text.size});
    return found ? text_view(&editor->result) : (struct view){0};
}

bd_slice bd_utf8(bd_case *c, size_t min, size_t max)
{
    MSAN_IN_ENGINE;
    static struct code_set all;
    if (!all.count) {
        code_set_add(&all, 0, LAST_CHARACTER);
        code_set_finish(&all);
    }
    struct utf8_language texts = {{has, make, longest_prefix, mutate, simplify, "bd_utf8"},
                                  {all, {min, max}}};
    return draw_language_text(c, CALLER, &texts.language, min, max);
}
