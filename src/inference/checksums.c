#include "inference/checksums.h"

#include "inference/encoding.h"

enum { NEIGHBOURS = 24, MOST_EXAMINED = 64, SHORTEST_DIGEST = 2 };

struct finder {
    const struct cmp_log *log;
    const struct cmp_watch *sites;
    struct view input;
    struct checksum_repair *repairs;
    size_t count;
};

static bool is_wanted(const struct finder *self, uint32_t site)
{
    return !self->sites || cmp_watch_find(self->sites, site) < self->sites->count;
}

static bool is_taken(const struct finder *self, size_t at, size_t size)
{
    for (size_t i = 0; i < self->count; i++)
        if (self->repairs[i].at < at + size && at < self->repairs[i].at + self->repairs[i].size)
            return true;
    return false;
}

/* A checksum tends to follow its data, so of several matches this takes the last. */
static bool add_repair(struct finder *self, uint32_t site, struct view stored, struct view computed)
{
    const char *end = self->input.data + self->input.size;
    const char *last = NULL;
    for (const char *at = self->input.data;
         (at = memmem(at, (size_t)(end - at), stored.data, stored.size)); at++)
        last = is_taken(self, (size_t)(at - self->input.data), stored.size) ? last : at;
    if (!last || stored.size != computed.size)
        return false;
    struct checksum_repair *repair = &self->repairs[self->count++];
    *repair =
        (struct checksum_repair){site, (uint32_t)(last - self->input.data), (uint32_t)stored.size};
    memcpy(repair->bytes, computed.data, computed.size);
    return true;
}

static bool is_lookup(const struct cmp_log *log, size_t index)
{
    const struct number_pair *pair = &log->numbers[index];
    size_t end = MIN(index + NEIGHBOURS, cmp_log_number_count(log));
    for (size_t i = index - MIN(index, NEIGHBOURS); i < end; i++)
        if (i != index && log->numbers[i].site == pair->site &&
            (log->numbers[i].a == pair->a || log->numbers[i].b == pair->b))
            return true;
    return false;
}

static size_t occurrences(struct view input, struct view part)
{
    const char *first = memmem(input.data, input.size, part.data, part.size);
    struct view rest = view_skip(input, first ? (size_t)(first - input.data) + 1 : SIZE_MAX);
    return (size_t)(first != NULL) + (memmem(rest.data, rest.size, part.data, part.size) != NULL);
}

/* Either operand may be the stored one, in either byte order. The computed one is in the input
 * only by chance, so the reading that is found most often is the likelier. */
static void repair_numbers(struct finder *self, const struct number_pair *pair)
{
    uint8_t width =
        (uint8_t)MIN(encoding_width(pair->a, pair->b), MIN(pair->width, sizeof pair->a));
    char rooms[2][2][ENCODING_ROOM];
    struct view forms[2][2];
    size_t best = 0;
    size_t most = 0;
    for (size_t i = 0; i < 4; i++) {
        forms[i / 2][i % 2] =
            encoding_write(NULL, (struct number_place){0, width, (uint8_t)(i / 2)},
                           i % 2 ? pair->a : pair->b, rooms[i / 2][i % 2]);
        size_t count = occurrences(self->input, forms[i / 2][i % 2]);
        best = count > most ? i : best;
        most = MAX(most, count);
    }
    if (most)
        add_repair(self, pair->site, forms[best / 2][best % 2], forms[best / 2][1 - best % 2]);
}

static void repair_texts(struct finder *self, size_t index)
{
    const struct text_pair *pair = &self->log->texts[index];
    struct view sides[] = {{pair->bytes[0], MIN(pair->sizes[0], CMP_LOG_TEXT_SIZE)},
                           {pair->bytes[1], MIN(pair->sizes[1], CMP_LOG_TEXT_SIZE)}};
    if (sides[0].size >= SHORTEST_DIGEST && sides[0].size == sides[1].size &&
        !view_equals(sides[0], sides[1]) && !add_repair(self, pair->site, sides[0], sides[1]))
        add_repair(self, pair->site, sides[1], sides[0]);
}

size_t checksums_find(const struct cmp_log *log, const struct cmp_watch *sites, struct view input,
                      struct checksum_repair *repairs, size_t most)
{
    struct finder self = {log, sites, input, repairs};
    size_t examined = 0;
    for (size_t i = cmp_log_number_count(log); i-- && self.count < most;) {
        const struct number_pair *pair = &log->numbers[i];
        if (pair->a != pair->b && !pair->is_a_constant && !pair->is_real &&
            pair->relation <= RELATION_EQUAL && is_wanted(&self, pair->site) &&
            examined++ < MOST_EXAMINED && !is_lookup(log, i))
            repair_numbers(&self, pair);
    }
    examined = 0;
    for (size_t i = cmp_log_text_count(log); i-- && self.count < most;)
        if (is_wanted(&self, log->texts[i].site) && examined++ < MOST_EXAMINED)
            repair_texts(&self, i);
    return self.count;
}
