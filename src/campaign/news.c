#include "campaign/news.h"

#include <string.h>

enum { MAX_INPUTS = 1 << 20 };
#define MAX_BYTES ((size_t)3 << 30)

struct log news_create(struct shared *shared)
{
    return log_create(shared, MAX_INPUTS, MAX_BYTES);
}

void news_add(const struct log *log, struct news news, struct view input)
{
    struct news *entry = log_reserve(log, sizeof news + input.size);
    if (!entry)
        return;
    *entry = news;
    memcpy(entry + 1, input.data, input.size);
    log_publish(log, entry, sizeof news + input.size);
}

bool news_get(const struct log *log, size_t index, struct news *news, struct view *input)
{
    size_t size = 0;
    const struct news *entry = log_get(log, index, &size);
    if (!entry || size < sizeof *entry)
        return false;
    *news = *entry;
    *input = (struct view){(const char *)(entry + 1), size - sizeof *entry};
    return true;
}
