#include "corpus/news.h"

#include <string.h>

enum { MAX_INPUTS = 1 << 20 };
#define MAX_BYTES ((size_t)3 << 30)

struct append_log news_create(struct shared *shared)
{
    return append_log_create(shared, MAX_INPUTS, MAX_BYTES);
}

void news_add(const struct append_log *log, struct news news, struct view input)
{
    struct news *entry = append_log_reserve(log, sizeof news + input.size);
    if (!entry)
        return;
    *entry = news;
    memcpy(entry + 1, input.data, input.size);
    append_log_publish(log, entry, sizeof news + input.size);
}

bool news_get(const struct append_log *log, size_t index, struct news *news, struct view *input)
{
    size_t size = 0;
    const struct news *entry = append_log_get(log, index, &size);
    if (!entry || size < sizeof *entry)
        return false;
    *news = *entry;
    *input = (struct view){(const char *)(entry + 1), size - sizeof *entry};
    return true;
}
