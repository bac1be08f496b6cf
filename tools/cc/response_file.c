#include "response_file.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

#define BLANKS " \t\r\n\f\v"

/* A file may name others, and itself. */
enum { MAX_FILE = 64 << 20, MAX_FILES = 2000 };

static char *take_word(const char **rest)
{
    struct text word = {0};
    char quote = 0;
    const char *at = *rest;
    for (text_puts(&word, ""); *at && (quote || !strchr(BLANKS, *at)); at++) {
        if (*at == '\\' && at[1])
            text_append(&word, ++at, 1);
        else if (quote ? *at == quote : *at == '"' || *at == '\'')
            quote = (char)(quote ? 0 : *at);
        else
            text_append(&word, at, 1);
    }
    *rest = at;
    return word.data;
}

void response_file_parse(const char *text, struct strings *words)
{
    while (*(text += strspn(text, BLANKS)))
        strings_add(words, take_word(&text));
}

void response_file_format(const struct strings *words, struct text *out)
{
    for (size_t i = 0; i < words->count; i++) {
        text_puts(out, "\"");
        for (const char *at = words->items[i]; *at; at++)
            text_printf(out, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
        text_puts(out, "\"\n");
    }
}

static void add_expanded(const struct strings *words, struct strings *out, unsigned *files_read)
{
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        CLEANUP(text_free) struct text contents = {0};
        CLEANUP(strings_free) struct strings inner = {0};
        if (*word == '@' && *files_read < MAX_FILES &&
            file_read_text(word + 1, MAX_FILE, &contents, &(struct error){0})) {
            ++*files_read;
            response_file_parse(text_view(&contents).data, &inner);
            add_expanded(&inner, out, files_read);
        } else {
            strings_add(out, text_format("%s", word));
        }
    }
}

bool response_file_expand(struct strings *words)
{
    CLEANUP(strings_free) struct strings given = strings_take(words, 0);
    unsigned files_read = 0;
    add_expanded(&given, words, &files_read);
    return files_read;
}

bool response_file_collapse(struct strings *words, struct error *error)
{
    CLEANUP(text_free) struct text text = {0};
    response_file_format(words, &text);
    int fd = memfd_create("bediv-arguments", 0);
    if (fd < 0 || !file_write_fd(fd, text.data, text.size))
        return error_set(error, "cannot pass on a response file: %s", strerror(errno));
    strings_free(words);
    strings_add(words, text_format("@/proc/self/fd/%d", fd));
    return true;
}
