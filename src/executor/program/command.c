#include "executor/program/command.h"

#include <string.h>

#define MARK "@@"

struct strings program_command_of(const struct strings *subject)
{
    for (size_t i = 0; i < subject->count; i++)
        if (strcmp(subject->items[i], "--") == 0)
            return (struct strings){subject->items + i + 1, subject->count - i - 1};
    return (struct strings){0};
}

static const char *after_first_mark(const struct strings *command)
{
    for (size_t i = 1; i < command->count; i++)
        if (strstr(command->items[i], MARK))
            return strstr(command->items[i], MARK) + strlen(MARK);
    return NULL;
}

bool program_command_names_input(const struct strings *command)
{
    return after_first_mark(command);
}

struct view program_command_suffix(const struct strings *command)
{
    const char *rest = after_first_mark(command);
    if (!rest || *rest != '.')
        return view_of("");
    return (struct view){
        rest, strspn(rest, "._+-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")};
}

struct strings program_command_expand(const struct strings *command, const char *input)
{
    struct strings words = {0};
    for (size_t i = 0; i < command->count; i++) {
        struct text word = {0};
        const char *rest = command->items[i];
        for (const char *mark; i && (mark = strstr(rest, MARK)); rest = mark + strlen(MARK))
            text_printf(&word, "%.*s%s", (int)(mark - rest), rest, input);
        text_puts(&word, rest);
        strings_add(&words, word.data);
    }
    return words;
}

void program_command_format(const struct strings *command, const char *input, struct text *out)
{
    CLEANUP(strings_free) struct strings words = program_command_expand(command, input);
    for (size_t i = 0; i < words.count; i++) {
        text_puts(out, i ? " " : "");
        text_shell(out, words.items[i]);
    }
    if (!program_command_names_input(command)) {
        text_puts(out, " < ");
        text_shell(out, input);
    }
}
