#include "details/examples.h"

#include "case/casefile.h"

#include <inttypes.h>

enum { MOST_KEPT = 1 << 18, ROOM = 64 << 20, MOST_WRITTEN = 2000 };

struct example {
    uint64_t name; /* that it has in the corpus */
    struct excerpt excerpt;
};

struct examples examples_create(struct shared *shared)
{
    struct examples self = {append_log_create(shared, STORE_OTHER, MOST_KEPT, ROOM)};
    self.of_branch = shared_alloc(shared, BRANCH_LIMIT * sizeof *self.of_branch);
    return self;
}

static bool is_smaller(const struct smallest *smallest, size_t size)
{
    return !smallest->size || size + 1 < smallest->size;
}

bool examples_would_take(const struct examples *self, const struct trace *trace, size_t size)
{
    for (size_t i = 0; i < trace->count; i++)
        if (is_smaller(&self->of_branch[hit_branch(trace->hits[i])], size))
            return true;
    return false;
}

void examples_add(const struct examples *self, const struct trace *trace,
                  const struct record *record, const char *property, bool is_valid)
{
    struct example example = {casefile_name(&(struct casefile){property, record_choices(record)})};
    excerpt_take(&example.excerpt, record, is_valid);
    size_t used = offsetof(struct example, excerpt.bytes) + example.excerpt.size;
    void *room = append_log_reserve(&self->cases, used);
    if (!room)
        return;
    uint32_t number =
        (uint32_t)append_log_publish(&self->cases, memcpy(room, &example, used), used);
    size_t size = excerpt_measure(record);
    for (size_t i = 0; i < trace->count; i++)
        if (is_smaller(&self->of_branch[hit_branch(trace->hits[i])], size))
            self->of_branch[hit_branch(trace->hits[i])] =
                (struct smallest){(uint32_t)size + 1, number};
}

/* ---- Writing ---- */

struct use {
    uint32_t number, index;
    uint64_t module;
    double traces; /* of the example's rarest branch */
};

static int by_rarity(const void *a, const void *b)
{
    const struct use *x = a;
    const struct use *y = b;
    int order = COMPARE(x->traces, y->traces);
    order = order ? order : COMPARE(x->number, y->number);
    order = order ? order : COMPARE(x->module, y->module);
    return order ? order : COMPARE(x->index, y->index);
}

static size_t list_uses(const struct examples *self, const struct branches *branches,
                        const struct trace_counts *counts, double most_traces, struct use **uses)
{
    size_t count = 0;
    size_t known = append_log_count(&self->cases);
    AUTO_FREE double *room = memory_zeroed(known, sizeof *room); /* below most_traces */
    const struct branch_range *range = NULL;
    for (size_t cursor = 0; (range = branches_next(branches, &cursor));) {
        for (uint32_t i = 0; i < range->count; i++) {
            struct smallest smallest = self->of_branch[range->first + i];
            double traces =
                smallest.size ? trace_counts_abundance(counts, range->first + i).all : 0;
            if (!smallest.size || smallest.number >= known || traces >= most_traces)
                continue;
            APPEND(*uses, count, (struct use){smallest.number, i, range->key});
            room[smallest.number] = MAX(room[smallest.number], most_traces - traces);
        }
    }
    for (size_t i = 0; i < count; i++)
        (*uses)[i].traces = most_traces - room[(*uses)[i].number];
    if (count)
        qsort(*uses, count, sizeof **uses, by_rarity);
    return count;
}

static void format_one(const struct examples *self, const struct use *uses, size_t count,
                       struct text *out)
{
    struct example example = {0};
    size_t size = 0;
    const void *stored = append_log_get(&self->cases, uses->number, &size);
    if (stored)
        memcpy(&example, stored, MIN(size, sizeof example));
    text_printf(out, "\n    {\"case\": \"%016" PRIx64 "\", \"branches\": {", example.name);
    for (size_t i = 0; i < count; i++) {
        if (!i || uses[i].module != uses[i - 1].module)
            text_printf(out, "%s\"%016" PRIx64 "\": [%" PRIu32, i ? "], " : "", uses[i].module,
                        uses[i].index);
        else
            text_printf(out, ", %" PRIu32, uses[i].index);
    }
    text_puts(out, "]}, ");
    excerpt_format(&example.excerpt, out);
    text_puts(out, "}");
}

void examples_format(const struct examples *self, const struct branches *branches,
                     const struct trace_counts *counts, double most_traces, struct text *out)
{
    AUTO_FREE struct use *uses = NULL;
    size_t count = list_uses(self, branches, counts, most_traces, &uses);
    text_puts(out, "[");
    for (size_t first = 0, end = 1, written = 0; end <= count && written < MOST_WRITTEN; end++) {
        if (end == count || uses[end].number != uses[first].number) {
            text_puts(out, written++ ? "," : "");
            format_one(self, uses + first, end - first, out);
            first = end;
        }
    }
    text_puts(out, "]");
}
