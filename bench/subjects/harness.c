/* Drives any of the subjects with bediv's ready generators. */
#include "subject.h"

#include <bediv.h>

#include <string.h>

BD_SETUP
{
    subject.set_up();
}

static const char *draw_root(bd_case *c, const char *const *roots)
{
    size_t count = 0;
    while (roots[count])
        count++;
    return roots[count > 1 ? bd_choose(c, count) : 0];
}

static bd_slice generate(bd_case *c, const struct language *language, bd_profile profile)
{
    if (language->syntax == LANGUAGE_JAVASCRIPT)
        return bd_js(c, &(bd_js_options){.profile = profile, .es5 = language->es5});
    if (language->syntax == LANGUAGE_JSON)
        return bd_json(c, NULL);
    if (language->syntax == LANGUAGE_GRAMMAR)
        return bd_grammar(c, language->grammar, &(bd_grammar_options){language->start});
    bd_xml_options options = {.profile = profile,
                              .root = draw_root(c, language->roots),
                              .root_namespace = language->root_namespace,
                              .words = language->words};
    return bd_xml(c, &options);
}

/* A NUL follows the text. */
static void run_subject(bd_case *c, bd_slice text)
{
    void *state = subject.open();
    BD_CHECK(c, state != NULL);
    BD_DEFER(c, subject.close, state);

    bd_begin(c);
    bool is_valid = subject.run(state, text.data, text.size);
    bd_end(c);
    BD_ASSUME(c, is_valid);
}

static void try_input(bd_case *c, bd_profile profile)
{
    bd_slice text = generate(c, &subject.language, profile);
    bd_input(c, text.data, text.size);
    run_subject(c, text);
}

static bd_slice terminated(bd_case *c, bd_slice text)
{
    return (bd_slice){memcpy(bd_alloc(c, text.size + 1), text.data, text.size), text.size};
}

BD_PROPERTY(paper, c)
{
    try_input(c, BD_PROFILE_PAPER);
}

BD_PROPERTY(standard, c)
{
    try_input(c, BD_PROFILE_DEFAULT);
}

BD_PROPERTY(fed, c)
{
    bd_slice text = generate(c, &subject.language, BD_PROFILE_DEFAULT);
    run_subject(c, terminated(c, bd_feed(c, text.data, text.size)));
}

BD_PROPERTY(bytes, c)
{
    bd_slice text = bd_bytes(c, 0, SIZE_MAX);
    bd_input(c, text.data, text.size);
    run_subject(c, terminated(c, text));
}
