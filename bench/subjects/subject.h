/* A real program to fuzz, as any fuzzer can drive it. Each subject's file defines `subject`.
 *
 * A driver calls `set_up` once in a process. For each input it then calls `open`, `run` and
 * `close`, and measures only `run`. Equal inputs take equal paths through `run`, whatever ran
 * before. No input makes a subject print, or reach a file or the network. */
#ifndef SUBJECT_H
#define SUBJECT_H

#include <stdbool.h>
#include <stddef.h>

struct language {
    enum { LANGUAGE_JAVASCRIPT, LANGUAGE_XML, LANGUAGE_JSON, LANGUAGE_GRAMMAR } syntax;

    /* A grammar: its file, and the rule to start from. */
    const char *grammar, *start;

    /* JavaScript: the subject knows nothing that came after ECMAScript 5.1. */
    bool es5;

    /* XML: both lists end with NULL. The namespace is NULL if the language has none. */
    const char *const *roots;
    const char *root_namespace;
    const char *const *words;
};

struct subject {
    struct language language;
    void (*set_up)(void);
    /* Gives the state for one input, or NULL if memory is short. One is open at a time. */
    void *(*open)(void);
    /* Says whether the input is valid. A NUL must follow the text, as some subjects take no size.
     */
    bool (*run)(void *state, const char *text, size_t size);
    void (*close)(void *state);
};

extern const struct subject subject;

#endif
