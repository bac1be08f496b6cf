/* The passes for bytes whose format has lengths or checksums, which nearly any edit breaks. The
 * shrinker learns those for itself, by whether the failure stays, so it needs no campaign. */
#include "inference/checksums.h"
#include "inference/field_search.h"
#include "shrink/shrinker.h"

enum {
    SHORTEST_FRAMED = 8,
    BYTES_PROBED = 12,
    MOST_ROUNDS = 4,
    MOST_REPAIRS = 8,
    SHORTEST_SURE_CHECKSUM = 4,
    ROOM_FOR_PROBES = 512,
};

/* The index of the longest draw of bytes, or the count if none is worth the work. */
static size_t longest_bytes(const struct choice *choices, size_t count, size_t least)
{
    size_t longest = count;
    for (size_t i = 0; i < count; i++) {
        if (choices[i].kind == CHOICE_BYTES && choices[i].size >= least) {
            longest = i;
            least = choices[i].size + 1;
        }
    }
    return longest;
}

/* ---- Checksums ---- */

static size_t find_repairs(const struct shrinker *s, const struct cmp_watch *sites,
                           struct checksum_repair *repairs, char **bytes)
{
    size_t index = longest_bytes(s->draft, s->draft_count, 1);
    if (index == s->draft_count || s->is_over)
        return 0;
    *bytes = s->draft_bytes.data + s->draft[index].value;
    return checksums_find(s->judge->cmp_log, sites, (struct view){*bytes, s->draft[index].size},
                          repairs, MOST_REPAIRS);
}

bool framing_repair(struct shrinker *s)
{
    struct checksum_repair repairs[MOST_REPAIRS];
    char *bytes = NULL;
    size_t count = find_repairs(s, &s->checksums, repairs, &bytes);
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + repairs[i].at, repairs[i].bytes, repairs[i].size);
    return count;
}

/* Repairs the widest value that may be a checksum, and of several such the last to be compared. */
static bool repair_likeliest(struct shrinker *s, struct cmp_watch *sites)
{
    struct checksum_repair repairs[MOST_REPAIRS];
    char *bytes = NULL;
    size_t count = find_repairs(s, NULL, repairs, &bytes);
    const struct checksum_repair *best = repairs;
    for (size_t i = 1; i < count; i++)
        if (best->size < MIN(repairs[i].size, SHORTEST_SURE_CHECKSUM))
            best = &repairs[i];
    if (count) {
        memcpy(bytes + best->at, best->bytes, best->size);
        cmp_watch_add(sites, best->site);
    }
    return count;
}

/* Changes a few bytes, one at a time. If repairs then bring the failure back, and with the change
 * still there, their sites are checksums'. */
bool framing_find_checksums(struct shrinker *s, size_t least_size)
{
    size_t index = longest_bytes(s->best.items, s->best.count, MAX(least_size, SHORTEST_FRAMED));
    for (size_t i = 0;
         s->judge->cmp_log && index < s->best.count && i < BYTES_PROBED && !s->is_over; i++) {
        size_t at = s->best.items[index].value +
                    (2 * i + 1) * s->best.items[index].size / (2 * (size_t)BYTES_PROBED);
        struct cmp_watch sites = s->checksums;
        shrinker_draft(s);
        s->draft_bytes.data[at] ^= 1;
        bool has_failed = shrinker_probe_logged(s);
        for (int round = 0; !has_failed && round < MOST_ROUNDS && repair_likeliest(s, &sites) &&
                            s->draft_bytes.data[at] != s->best.bytes[at];
             round++)
            has_failed = shrinker_probe_logged(s);
        if (has_failed)
            s->checksums = sites;
    }
    return s->checksums.count;
}

/* ---- Lengths ---- */

/* Makes the draft the best case with an edit of its bytes, which moves `fields`. */
static void draft_edit(struct shrinker *s, size_t index, struct fields *fields,
                       struct replacement edit)
{
    static const char room[ROOM_FOR_PROBES];
    struct view old = choices_text(&s->best, index);
    shrinker_draft(s);
    size_t start = s->draft_bytes.size;
    text_append(&s->draft_bytes, old.data, old.size);
    text_append(&s->draft_bytes, room, sizeof room);
    struct fielded_bytes bytes = {s->draft_bytes.data + start, old.size, old.size + sizeof room,
                                  fields};
    fields_replace(&bytes, edit);
    fields_write(&bytes);
    s->draft[index] = (struct choice){start, (uint32_t)bytes.size, CHOICE_BYTES};
    s->draft_bytes.size = start + bytes.size;
}

static void learn_fields(struct shrinker *s, size_t index, struct fields *fields)
{
    AUTO_FREE uint8_t *refuted = memory_zeroed(FIELD_SEARCH_MEMORY, 1);
    struct field_search search = {choices_text(&s->best, index), fields, refuted, &(struct rng){0},
                                  1};
    struct fields probed;
    for (struct replacement edit; !s->is_over && field_search_next(&search, &probed, &edit);) {
        draft_edit(s, index, &probed, edit);
        field_search_take(&search, !shrinker_probe(s));
    }
}

static size_t size_at(const struct shrinker *s, size_t index)
{
    return index < s->best.count && s->best.items[index].kind == CHOICE_BYTES && !s->is_over
               ? s->best.items[index].size
               : 0;
}

/* Deletes ever smaller ranges, with the lengths around each made to fit. */
void pass_cut_within_lengths(struct shrinker *s)
{
    size_t index = longest_bytes(s->best.items, s->best.count, SHORTEST_FRAMED);
    struct fields fields = {0};
    if (index < s->best.count)
        learn_fields(s, index, &fields);
    for (size_t size = fields.count ? size_at(s, index) / 2 : 0; size;
         size = size > 1 ? (size + 1) / 2 : 0) {
        for (size_t from = 0; from + size <= size_at(s, index);) {
            struct fields moved = fields;
            draft_edit(s, index, &moved, (struct replacement){from, size, view_of("")});
            if (shrinker_try(s, 0))
                fields = moved;
            else
                from += size;
        }
    }
}
