/* fontconfig's reader of configurations. One is valid if FcConfigParseAndLoadFromMemory accepts it.
 * That is lenient: an unknown element or attribute is only a warning. Its rules then edit a fixed
 * request and a fixed font.
 *
 * Each input gets a fresh configuration and a library that has been shut down, as rules add up and
 * the names of unknown properties are kept in a global list. */
#include "subject.h"

#include <fontconfig/fontconfig.h>

#include <stdio.h>
#include <stdlib.h>

static const char *const roots[] = {"fontconfig", NULL};

static const char *const words[] = {
    /* The elements of fonts.dtd. */
    "accept", "acceptfont", "alias", "and", "blank", "bool", "cache", "cachedir", "ceil", "charset",
    "config", "const", "contains", "default", "description", "dir", "divide", "double", "edit",
    "eq", "family", "floor", "glob", "if", "include", "int", "langset", "less", "less_eq", "match",
    "matrix", "minus", "more", "more_eq", "name", "not", "not_contains", "not_eq", "or", "patelt",
    "pattern", "plus", "prefer", "range", "rejectfont", "remap-dir", "rescan", "reset-dirs",
    "round", "selectfont", "string", "test", "times", "trunc",
    /* Their attributes. */
    "as-path", "binding", "compare", "deprecated", "domain", "ignore-blanks", "ignore_missing",
    "mode", "prefix", "qual", "salt", "target",
    /* Values. */
    "font", "all", "assign", "append", "prepend", "delete", "strong", "xdg", "true", "size",
    "weight", "lang", "bold", "serif", "en", "12", "1.5", NULL};

/* Stands for stderr in the library: see fontconfig_overrides.h. */
FILE *fontconfig_messages;

static void set_up(void)
{
    fontconfig_messages = fopen("/dev/null", "we");
    if (!fontconfig_messages)
        abort();
}

struct state {
    FcConfig *config;
    FcPattern *request, *font;
};

static void close_config(void *opened)
{
    struct state *state = opened;
    FcPatternDestroy(state->request);
    FcPatternDestroy(state->font);
    FcConfigDestroy(state->config);
    FcFini();
}

static void *open_config(void)
{
    static struct state state;
    state.config = FcConfigCreate();
    state.request = FcNameParse((const FcChar8 *)"serif-12:weight=200:antialias=true");
    state.font = FcNameParse((const FcChar8 *)"Plain,serif:weight=80:lang=en|de:charset=20-7e");
    if (state.config && state.request && state.font)
        return &state;
    close_config(&state);
    return NULL;
}

static bool run_config(void *opened, const char *text, size_t size)
{
    (void)size;
    struct state *state = opened;
    /* Unless it may complain, it reports success for anything. */
    if (!FcConfigParseAndLoadFromMemory(state->config, (const FcChar8 *)text, FcTrue))
        return false;
    FcConfigSubstitute(state->config, state->request, FcMatchPattern);
    FcConfigSubstitute(state->config, state->font, FcMatchScan);
    FcConfigSubstituteWithPat(state->config, state->font, state->request, FcMatchFont);
    return true;
}

const struct subject subject = {
    .language = {.syntax = LANGUAGE_XML, .roots = roots, .words = words},
    .set_up = set_up,
    .open = open_config,
    .run = run_config,
    .close = close_config,
};
