#include "corpus/corpus.h"

#include "base/file.h"
#include "base/hash.h"
#include "case/casefile.h"

#include <inttypes.h>

struct entry {
    uint32_t count, byte_count, feature_count, is_valid;
    struct choice choices[]; /* and then the bytes; the features come last */
};

static size_t size_of_entry(const struct choices *choices, size_t feature_count)
{
    size_t words =
        (choices_size(choices) + sizeof(uint32_t) - 1) / sizeof(uint32_t) + feature_count;
    return sizeof(struct entry) + words * sizeof(uint32_t);
}

struct corpus corpus_create(struct shared *shared, enum store store)
{
    struct corpus corpus = {append_log_create_store(shared, store)};
    corpus.names = private_alloc(shared, STORE_MAX_CASES * sizeof *corpus.names);
    return corpus;
}

void corpus_add(const struct corpus *corpus, const struct choices *choices,
                struct features features)
{
    size_t size = size_of_entry(choices, features.count);
    struct entry *entry = append_log_reserve(&corpus->cases, size);
    if (!entry)
        return;
    *entry = (struct entry){(uint32_t)choices->count, (uint32_t)choices->byte_count, features.count,
                            features.is_valid};
    choices_copy(choices, entry->choices);
    if (features.count)
        memcpy((char *)entry + size_of_entry(choices, 0), features.hits,
               features.count * sizeof *features.hits);
    append_log_publish(&corpus->cases, entry, size);
}

/* Fills in all of `choices` but its bytes. */
static const struct entry *entry_at(const struct corpus *corpus, size_t index,
                                    struct choices *choices, struct features *features)
{
    size_t size = 0;
    const struct entry *entry = append_log_get(&corpus->cases, index, &size);
    if (!entry || size < sizeof *entry)
        return NULL;
    *choices = (struct choices){entry->choices, NULL, entry->count, entry->byte_count};
    *features = (struct features){NULL, entry->feature_count, entry->is_valid};
    return size == size_of_entry(choices, features->count) ? entry : NULL;
}

size_t corpus_size_of(const struct corpus *corpus, size_t index)
{
    struct choices choices;
    return entry_at(corpus, index, &choices, &(struct features){0}) ? choices_size(&choices) : 0;
}

bool corpus_get(const struct corpus *corpus, size_t index, struct choices *choices)
{
    const struct entry *entry = entry_at(corpus, index, choices, &(struct features){0});
    if (!entry)
        return false;
    choices->bytes = (const char *)(entry->choices + choices->count);
    return choices_is_sound(choices);
}

struct features corpus_features_of(const struct corpus *corpus, size_t index)
{
    struct choices choices;
    struct features features;
    const struct entry *entry = entry_at(corpus, index, &choices, &features);
    if (!entry)
        return (struct features){0};
    features.hits = (const uint32_t *)((const char *)entry + size_of_entry(&choices, 0));
    return features;
}

char *corpus_path(const char *folder, uint64_t name)
{
    return text_format("%s/%016" PRIx64 ".case", folder, name);
}

static bool save_one(struct corpus *corpus, const struct casefile *file, const char *folder,
                     struct error *error)
{
    CLEANUP(text_free) struct text text = {0};
    casefile_format(file, &text);
    corpus->names[corpus->saved] = hash_bytes(text.data, text.size, 0);
    AUTO_FREE char *path = corpus_path(folder, corpus->names[corpus->saved]);
    bool is_new = !file_exists(path);
    bool done = !is_new || file_write(path, text.data, text.size, error);
    corpus->files += is_new && done;
    return done;
}

bool corpus_save(struct corpus *corpus, const char *folder, const char *property, size_t most,
                 struct error *error)
{
    for (size_t count = append_log_count(&corpus->cases); corpus->saved < count && most--;
         corpus->saved++) {
        struct casefile file = {.property = property};
        if (corpus_get(corpus, corpus->saved, &file.choices) &&
            !save_one(corpus, &file, folder, error))
            return false;
    }
    return true;
}
