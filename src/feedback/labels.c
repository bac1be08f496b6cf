#include "feedback/labels.h"

#include "base/hash.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

struct user_label *labels_add(struct labels *self, const struct logged_event *event)
{
    size_t size = strnlen(event->label, EVENT_LABEL_SIZE - 1);
    uint64_t key = hash_bytes(event->label, size, event->is_maximum) | 1;
    for (struct user_label *label = self->items; label < self->items + LABEL_LIMIT; label++) {
        uint64_t found = label->key;
        if (!found && atomic_compare_exchange_strong(&label->key, &found, key)) {
            label->is_maximum = event->is_maximum;
            memcpy(label->text, event->label, size);
            return label;
        }
        if (found == key)
            return label;
    }
    self->has_too_many = true;
    return NULL;
}

static int by_value(const void *a, const void *b)
{
    return COMPARE(((const struct value_count *)a)->value, ((const struct value_count *)b)->value);
}

static int by_runs(const void *a, const void *b)
{
    int order =
        COMPARE(((const struct value_count *)b)->runs, ((const struct value_count *)a)->runs);
    return order ? order : by_value(a, b);
}

/* A value has one objective for valid runs, and one for the others. */
static void join_equal_values(struct label_summary *summary)
{
    struct value_count *values = summary->values;
    size_t last = 0;
    qsort(values, summary->value_count, sizeof *values, by_value);
    for (size_t i = 1; i < summary->value_count; i++)
        if (values[i].value == values[last].value)
            values[last].runs += values[i].runs;
        else
            values[++last] = values[i];
    summary->value_count = last + 1;
    qsort(values, summary->value_count, sizeof *values, by_runs);
}

bool labels_summarise(const struct labels *self, const struct objectives *objectives, size_t number,
                      struct label_summary *summary)
{
    if (number >= LABEL_LIMIT || !self->items[number].key)
        return false;
    const struct user_label *label = &self->items[number];
    *summary = (struct label_summary){
        .is_maximum = label->is_maximum, .is_full = label->is_full, .best = NAN};
    memcpy(summary->text, label->text, sizeof summary->text - 1);
    for (size_t i = 0; i < objectives_count(objectives); i++) {
        const struct objective *objective = &objectives->items[i];
        if (!objective_is_users(objective->kind) || objective->source != number || !objective->best)
            continue;
        if (objective->kind == OBJECTIVE_EVENT) {
            APPEND(summary->values, summary->value_count,
                   (struct value_count){self->of_objective[i].value, self->of_objective[i].runs});
        } else if (!summary->is_best_valid) {
            summary->best = event_score_of(objective->best);
            summary->is_best_valid = objective->is_valid;
        }
    }
    if (summary->value_count)
        join_equal_values(summary);
    return true;
}
