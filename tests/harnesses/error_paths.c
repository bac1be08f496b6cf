/* Error paths that never run, which an optimiser leaves with no counter or loads early, and code
 * whose first counter comes after a sanitizer's checks. */
#include <bediv.h>

#include <stdlib.h>

struct reader {
    const char *at;
    int *items;
    size_t count;
};

__attribute__((noinline)) static int start(struct reader *reader)
{
    reader->items = calloc(64, sizeof *reader->items); /* runs */
    if (!reader->items)
        return -1;     /* never */
    reader->count = 0; /* runs */
    return 0;
}

__attribute__((noinline)) static int take(struct reader *reader)
{
    if (reader->count > 50)
        return 0;                                                /* never */
    reader->items[reader->count++] = (unsigned char)*reader->at; /* runs */
    return *reader->at ? *reader->at++ : ']';
}

__attribute__((noinline)) static void read_all(struct reader *reader)
{
    switch (take(reader)) {
    case '[':
        take(reader); /* runs */
        while (*reader->at && reader->items[reader->count - 1] != ']')
            read_all(reader);
        break;
    case '{':
        take(reader); /* never */
        while (*reader->at && reader->items[reader->count - 1] != '}')
            read_all(reader);
        break;
    default:
        break;
    }
}

BD_PROPERTY(paths, c)
{
    struct reader *reader = BD_NEW(c, struct reader);
    reader->at = bd_string(c, "[]x", 0, 9).data;
    if (start(reader) == 0)
        read_all(reader);
    free(reader->items);
}
