#include "corpus/new_inputs.h"

#include <string.h>

void new_inputs_add(const struct append_log *log, struct new_input found, struct view bytes)
{
    struct new_input *entry = append_log_reserve(log, sizeof found + bytes.size);
    if (!entry)
        return;
    *entry = found;
    memcpy(entry + 1, bytes.data, bytes.size);
    append_log_publish(log, entry, sizeof found + bytes.size);
}

bool new_inputs_get(const struct append_log *log, size_t index, struct new_input *found,
                    struct view *bytes)
{
    size_t size = 0;
    const struct new_input *entry = append_log_get(log, index, &size);
    if (!entry || size < sizeof *entry)
        return false;
    *found = *entry;
    *bytes = (struct view){(const char *)(entry + 1), size - sizeof *entry};
    return true;
}
