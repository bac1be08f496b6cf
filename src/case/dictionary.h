/* The words that bd_word draws from, read from dictionaries in the format of AFL and libFuzzer. */
#ifndef BEDIV_CASE_DICTIONARY_H
#define BEDIV_CASE_DICTIONARY_H

#include "base/file.h"
#include "base/view.h"

enum { DICTIONARY_MAX_FILE = 64 << 20, DICTIONARY_MAX_WORD = 4096 };

/* After dictionary_load, it has at least one word and none twice, the shortest first. */
struct dictionary {
    struct view *words;
    size_t count;
    bool is_built_in;        /* the user has given no word */
    struct view *namespaces; /* parts of the words, once namespace_collect has run */
    size_t namespace_count;
};

/* Reads the files and folders, or takes the built-in words if there are none. */
bool dictionary_load(struct dictionary *dictionary, const struct strings *files,
                     struct error *error);

/* Adds the words of one file's text. An error starts with its line. */
bool dictionary_parse(struct dictionary *dictionary, struct view text, struct error *error);

/* The index of a word or, if it is absent, of one beside where it would be. */
size_t dictionary_find(const struct dictionary *dictionary, struct view word);

void dictionary_free(struct dictionary *dictionary);

#endif
