#include "change/line_table.h"

#include "base/file.h"
#include "base/process.h"

#include <limits.h>
#include <sys/socket.h>
#include <unistd.h>

/* Cuts the last word off the text, which may have blanks in its first. */
static const char *take_last_word(char *text, size_t *size)
{
    while (*size && strchr(" \t\n", text[*size - 1]))
        text[--*size] = '\0';
    while (*size && text[*size - 1] != ' ')
        --*size;
    return text + *size;
}

bool line_table_parse_row(char *text, size_t size, struct line_row *row)
{
    const char *word = take_last_word(text, &size);
    row->starts_statement = strcmp(word, "x") == 0;
    for (int i = 0; i < 2 && strncmp(word, "0x", 2) != 0; i++)
        word = take_last_word(text, &size);
    uint64_t line = 0;
    if (strncmp(word, "0x", 2) != 0 || !view_to_number(view_of(word + 2), 16, &row->address) ||
        !view_to_number(view_of(take_last_word(text, &size)), 10, &line) || line > INT_MAX || !size)
        return false;
    take_last_word(text, &size);
    row->name = file_name(text);
    row->line = (unsigned)line;
    return true;
}

bool line_table_read(const char *path, void (*take)(void *context, const struct line_row *row),
                     void *context, struct error *error)
{
    const char *const command[] = {"readelf", "--wide", "--debug-dump=decodedline", path, NULL};
    int ends[2] = {-1, -1};
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0
                    ? process_start(command, ends[1])
                    : 0;
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "r");
    AUTO_FREE char *text = NULL;
    size_t room = 0;
    struct line_row row;
    for (ssize_t size; stream && (size = getline(&text, &room, stream)) > 0;)
        if (line_table_parse_row(text, (size_t)size, &row))
            take(context, &row);
    if (stream)
        fclose(stream);
    return process_wait(pid) ||
           error_set(error, "to find the changed lines in %s takes readelf, of binutils, which %s",
                     path, pid ? "has failed" : "is not on the PATH");
}
