#include "base/strings.h"

#include "base/memory.h"

#include <string.h>

void strings_add(struct strings *list, char *string)
{
    APPEND(list->items, list->count, string);
}

void strings_add_all(struct strings *list, const struct strings *others)
{
    for (size_t i = 0; i < others->count; i++)
        strings_add(list, memory_copy(others->items[i], strlen(others->items[i])));
}

bool strings_have(const struct strings *list, const char *string)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], string) == 0)
            return true;
    return false;
}

struct strings strings_take(struct strings *list, size_t skipped)
{
    struct strings taken = {0};
    for (size_t i = skipped; i < list->count; i++)
        strings_add(&taken, list->items[i]);
    list->count -= taken.count;
    return taken;
}

void strings_free(struct strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i]);
    free(list->items);
    *list = (struct strings){0};
}

void strings_format_shell(const struct strings *list, struct text *out)
{
    for (size_t i = 0; i < list->count && list->items[i]; i++) {
        text_puts(out, " ");
        text_shell(out, list->items[i]);
    }
}
