#include "coverage/event_log.h"

#include "base/atomic.h"
#include "base/hash.h"
#include "base/rng.h"
#include "case/choice.h"

struct event_log *event_log;

uint64_t event_rank_of(double score)
{
    return double_rank(double_bits(score + 0)); /* the sum makes -0 into 0 */
}

double event_score_of(uint64_t rank)
{
    return double_from_bits(double_unrank(rank));
}

void event_log_clear(struct event_log *log)
{
    size_t count = log->count;
    for (size_t i = 0; i < MIN(count, EVENT_LOG_ITEMS); i++)
        atomic_store_explicit(&log->slots[log->items[i].slot % LENGTH(log->slots)], 0,
                              memory_order_relaxed);
    atomic_store_explicit(&log->count, 0, memory_order_relaxed);
}

/* Two threads may both add one key, which only counts it twice. */
void event_log_add(struct view label, bool is_maximum, uint64_t value)
{
    struct event_log *log = event_log;
    if (!log)
        return;
    uint64_t key = hash_bytes(label.data, label.size, is_maximum ? 0 : rng_mix(value) | 1);
    size_t slot = key % LENGTH(log->slots);
    for (size_t number, left = EVENT_LOG_ITEMS; left-- && (number = log->slots[slot]);
         slot = (slot + 1) % LENGTH(log->slots)) {
        struct logged_event *item = &log->items[(number - 1) % EVENT_LOG_ITEMS];
        if (item->key == key) {
            atomic_raise(&item->value, value);
            return;
        }
    }
    size_t index = log->count++;
    if (index >= EVENT_LOG_ITEMS)
        return;
    log->items[index] = (struct logged_event){key, value, (uint16_t)slot, is_maximum};
    memcpy(log->items[index].label, label.data, label.size);
    log->slots[slot] = (uint16_t)(index + 1);
}
