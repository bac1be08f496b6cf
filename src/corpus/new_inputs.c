#include "corpus/new_inputs.h"

#include <string.h>

struct new_inputs new_inputs_create(struct shared *shared)
{
    struct new_inputs inputs = {append_log_create_store(shared, STORE_NEW_INPUTS)};
    inputs.taken = private_alloc(shared, sizeof *inputs.taken);
    return inputs;
}

void new_inputs_add(const struct new_inputs *inputs, struct new_input found, struct view bytes)
{
    size_t of_features = found.features.count * sizeof *found.features.hits;
    size_t size = sizeof found + of_features + bytes.size;
    struct new_input *entry = append_log_reserve(&inputs->log, size);
    if (!entry)
        return;
    *entry = found;
    memcpy(mempcpy(entry + 1, found.features.hits, of_features), bytes.data, bytes.size);
    append_log_publish(&inputs->log, entry, size);
}

/* One that has been written over is skipped. */
bool new_inputs_take(const struct new_inputs *inputs, struct new_input *found, struct view *bytes)
{
    while (*inputs->taken < append_log_count(&inputs->log)) {
        size_t size = 0;
        const struct new_input *entry = append_log_get(&inputs->log, (*inputs->taken)++, &size);
        if (!entry || size < sizeof *entry)
            continue;
        *found = *entry;
        found->features.hits = (const uint32_t *)(entry + 1);
        size_t head = sizeof *entry + found->features.count * sizeof *found->features.hits;
        *bytes = view_skip((struct view){(const char *)entry, size}, head);
        if (head <= size)
            return true;
    }
    return false;
}

bool new_inputs_reclaim(const struct new_inputs *inputs)
{
    if (!append_log_is_full(&inputs->log))
        return true;
    if (*inputs->taken < append_log_count(&inputs->log))
        return false;
    append_log_clear(&inputs->log);
    *inputs->taken = 0;
    return true;
}
