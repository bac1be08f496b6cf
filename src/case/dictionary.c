#include "case/dictionary.h"

#include "base/lines.h"

#include <string.h>

static const char *const built_in[] = {"a",    "b",    "id",   "key",  "data",  "item",
                                       "list", "name", "text", "type", "value", "version"};

static void add(struct dictionary *dictionary, struct view word)
{
    APPEND(dictionary->words, dictionary->count,
           (struct view){memory_copy(word.data, word.size), word.size});
}

/* A line is a bare word, "value", name="value" or name@level="value". */
static bool parse_line(struct view line, struct text *word, struct error *error)
{
    if (memchr(line.data, '\0', line.size))
        return error_set(error, "a NUL byte; write it as \"\\x00\"");
    const char *quote = memchr(line.data, '"', line.size);
    if (!quote) {
        text_append(word, line.data, line.size);
        return true;
    }
    struct view name = view_trim((struct view){line.data, (size_t)(quote - line.data)});
    if (name.size && name.data[name.size - 1] != '=')
        return error_set(error, "a stray quote; write word, \"value\" or name=\"value\"");
    line = view_skip(line, (size_t)(quote - line.data));
    for (;;) {
        if (!lines_unquote(&line, word, error))
            return false;
        struct view rest = view_trim(line);
        if (!rest.size || rest.data[0] == '#')
            return true;
        if (!view_ends_with(rest, "\""))
            return error_set(error, "text after the closing quote: %.*s", VIEW_BRIEFLY(rest));
        /* For libFuzzer and AFL the word runs to the line's last quote. */
        text_puts(word, "\"");
        line = (struct view){line.data - 1, line.size + 1};
    }
}

bool dictionary_parse(struct dictionary *dictionary, struct view text, struct error *error)
{
    struct lines lines = {text};
    CLEANUP(text_free) struct text word = {0};
    bool is_valid = true;
    for (struct view line; is_valid && lines_next(&lines, &line); word.size = 0) {
        is_valid = parse_line(line, &word, error);
        if (is_valid && word.size > DICTIONARY_MAX_WORD)
            is_valid = error_set(error, "a word is longer than %d bytes", DICTIONARY_MAX_WORD);
        if (is_valid)
            add(dictionary, (struct view){word.data, word.size});
    }
    return is_valid || error_set(error, "line %zu: %s", lines.number, error->message);
}

static int compare(const void *left, const void *right)
{
    const struct view *a = left;
    const struct view *b = right;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return a->size ? memcmp(a->data, b->data, a->size) : 0;
}

static void sort(struct dictionary *dictionary)
{
    qsort(dictionary->words, dictionary->count, sizeof *dictionary->words, compare);
    size_t kept = 1;
    for (size_t i = 1; i < dictionary->count; i++) {
        if (compare(&dictionary->words[kept - 1], &dictionary->words[i]) == 0)
            free((char *)dictionary->words[i].data);
        else
            dictionary->words[kept++] = dictionary->words[i];
    }
    dictionary->count = kept;
}

static bool load_file(struct dictionary *dictionary, const char *path, struct error *error)
{
    CLEANUP(text_free) struct text text = {0};
    return file_read_text(path, DICTIONARY_MAX_FILE, &text, error) &&
           (dictionary_parse(dictionary, text_view(&text), error) ||
            error_set(error, "dictionary %s: %s", path, error->message));
}

/* As for AFL, each file is one word, and its bytes are taken as they are. */
static bool load_folder(struct dictionary *dictionary, const char *folder, struct error *error)
{
    CLEANUP(strings_free) struct strings files = {0};
    bool done = file_list_tree(folder, &files, error);
    for (size_t i = 0; done && i < files.count; i++) {
        CLEANUP(text_free) struct text word = {0};
        done = file_read(files.items[i], DICTIONARY_MAX_FILE, &word, error) &&
               (word.size <= DICTIONARY_MAX_WORD ||
                error_set(error,
                          "dictionary %s: each file in a folder is one word, of at most %d bytes",
                          files.items[i], DICTIONARY_MAX_WORD));
        if (done)
            add(dictionary, text_view(&word));
    }
    return done;
}

bool dictionary_load(struct dictionary *dictionary, const struct strings *files,
                     struct error *error)
{
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i];
        size_t before = dictionary->count;
        if (!(file_is_folder(path) ? load_folder : load_file)(dictionary, path, error))
            return false;
        if (dictionary->count == before)
            warning_print("the dictionary %s has no words", path);
    }
    dictionary->is_built_in = !dictionary->count;
    for (size_t i = 0; dictionary->is_built_in && i < LENGTH(built_in); i++)
        add(dictionary, view_of(built_in[i]));
    sort(dictionary);
    return true;
}

size_t dictionary_find(const struct dictionary *dictionary, struct view word)
{
    size_t lo = 0;
    for (size_t hi = dictionary->count - 1; lo < hi;) {
        size_t middle = lo + (hi - lo) / 2;
        if (compare(&dictionary->words[middle], &word) < 0)
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo;
}

void dictionary_free(struct dictionary *dictionary)
{
    for (size_t i = 0; i < dictionary->count; i++)
        free((char *)dictionary->words[i].data);
    free(dictionary->words);
    free(dictionary->namespaces);
    *dictionary = (struct dictionary){0};
}
