#include "corpus/corpus.h"

#include "base/file.h"

#include <inttypes.h>
#include <unistd.h>

struct entry {
    uint32_t count, byte_count, feature_count, is_valid;
    uint32_t outline_size;
    uint32_t input_at; /* plus 1, or 0 if there is no input */
    uint64_t input_hash;
    struct choice choices[]; /* and then the bytes, the features and the outline */
};

static size_t size_of_entry(const struct choices *choices, size_t feature_count)
{
    size_t words =
        (choices_size(choices) + sizeof(uint32_t) - 1) / sizeof(uint32_t) + feature_count;
    return sizeof(struct entry) + words * sizeof(uint32_t);
}

static size_t start_of_outline(const struct choices *choices, size_t feature_count)
{
    return (size_of_entry(choices, feature_count) + sizeof(uint64_t) - 1) & ~(sizeof(uint64_t) - 1);
}

struct corpus corpus_create(struct shared *shared, enum store store)
{
    struct corpus corpus = {append_log_create_store(shared, store)};
    corpus.names = private_alloc(shared, STORE_MAX_CASES * sizeof *corpus.names);
    return corpus;
}

void corpus_free(struct corpus *corpus)
{
    owners_free(&corpus->owners);
    free(corpus->removed);
}

void corpus_add(const struct corpus *corpus, const struct casefile *file, struct features features)
{
    const struct choices *choices = &file->choices;
    size_t outline_size = outline_packed_size(&file->outline, choices->count);
    size_t size = start_of_outline(choices, features.count) + outline_size;
    struct entry *entry = append_log_reserve(&corpus->cases, size);
    if (!entry)
        return;
    *entry =
        (struct entry){(uint32_t)choices->count,
                       (uint32_t)choices->byte_count,
                       features.count,
                       features.is_valid,
                       (uint32_t)outline_size,
                       file->has_input_hash ? (uint32_t)MIN(file->input_at, choices->count) + 1 : 0,
                       file->input_hash};
    outline_pack(&file->outline, choices->count, (char *)entry + size - outline_size);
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
    return size == start_of_outline(choices, features->count) + entry->outline_size ? entry : NULL;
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

static bool get_case(const struct corpus *corpus, size_t index, struct casefile *file)
{
    struct features features;
    const struct entry *entry = entry_at(corpus, index, &file->choices, &features);
    if (!entry || !corpus_get(corpus, index, &file->choices))
        return false;
    file->has_input_hash = entry->input_at;
    file->input_at = entry->input_at - 1;
    file->input_hash = entry->input_hash;
    file->outline =
        outline_unpack((const char *)entry + start_of_outline(&file->choices, features.count),
                       entry->outline_size, file->choices.count);
    return true;
}

/* A file of the same choices gets their outline as it is now. One that is damaged stays. */
static bool is_outdated(const char *path, uint64_t name, struct view text)
{
    CLEANUP(text_free) struct text old = {0};
    CLEANUP(casefile_free) struct casefile file = {0};
    struct error error;
    if (!file_read_text(path, CASEFILE_MAX_FILE, &old, &error) ||
        view_equals(text_view(&old), text) || !casefile_parse(&file, text_view(&old), &error))
        return false;
    old.size = 0;
    casefile_format(&file, &old);
    return !view_equals(text_view(&old), text) && casefile_name(&file) == name;
}

static bool save_one(struct corpus *corpus, const struct casefile *file, const char *folder,
                     struct error *error)
{
    CLEANUP(text_free) struct text text = {0};
    casefile_format(file, &text);
    corpus->names[corpus->saved] = casefile_name(file);
    AUTO_FREE char *path = corpus_path(folder, corpus->names[corpus->saved]);
    bool is_new = !file_exists(path);
    bool done = !(is_new || is_outdated(path, corpus->names[corpus->saved], text_view(&text))) ||
                file_write(path, text.data, text.size, error);
    corpus->files += is_new && done;
    owners_note_file(&corpus->owners, corpus->owners.case_count - corpus->unsaved,
                     corpus->names[corpus->saved], is_new);
    return done;
}

static void remove_superseded(struct corpus *corpus, const char *folder)
{
    for (size_t number; owners_take_superseded(&corpus->owners, &number);) {
        uint64_t name = corpus->owners.cases[number].name;
        AUTO_FREE char *path = corpus_path(folder, name);
        corpus->files -= unlink(path) == 0;
        APPEND(corpus->removed, corpus->removed_count, name);
    }
}

bool corpus_save(struct corpus *corpus, const char *folder, const char *property, size_t most,
                 struct error *error)
{
    struct owners *owners = &corpus->owners;
    for (size_t count = append_log_count(&corpus->cases); corpus->saved + corpus->unsaved < count;)
        owners_add(owners, corpus_features_of(corpus, corpus->saved + corpus->unsaved++));
    for (; corpus->unsaved && most; corpus->saved++, corpus->unsaved--) {
        struct casefile file = {.property = property};
        corpus->names[corpus->saved] = 0;
        if (owners->cases[owners->case_count - corpus->unsaved].is_superseded ||
            !get_case(corpus, corpus->saved, &file))
            continue;
        if (!save_one(corpus, &file, folder, error))
            return false;
        most--;
    }
    if (!corpus->unsaved)
        remove_superseded(corpus, folder);
    return true;
}
