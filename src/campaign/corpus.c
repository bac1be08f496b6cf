#include "campaign/corpus.h"

#include "base/file.h"
#include "base/hash.h"
#include "case/casefile.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MAX_CASES = 1 << 20 };
#define MAX_BYTES ((size_t)3 << 30)

struct entry {
    uint64_t count, byte_count;
    struct choice choices[]; /* and then the bytes */
};

struct corpus corpus_create(struct shared *shared)
{
    return (struct corpus){.cases = log_create(shared, MAX_CASES, MAX_BYTES)};
}

void corpus_add(const struct corpus *corpus, const struct script *script)
{
    size_t size = sizeof(struct entry) + script_size(script);
    struct entry *entry = log_reserve(&corpus->cases, size);
    if (!entry)
        return;
    entry->count = script->count;
    entry->byte_count = script->byte_count;
    script_copy(script, entry->choices);
    log_publish(&corpus->cases, entry, size);
}

size_t corpus_size_of(const struct corpus *corpus, size_t index)
{
    size_t size = 0;
    log_get(&corpus->cases, index, &size);
    return size;
}

bool corpus_get(const struct corpus *corpus, size_t index, struct script *script)
{
    size_t size = 0;
    const struct entry *entry = log_get(&corpus->cases, index, &size);
    if (!entry || size < sizeof *entry)
        return false;
    *script = (struct script){entry->choices, NULL, MIN(entry->count, size),
                              MIN(entry->byte_count, size)};
    if (sizeof *entry + script_size(script) != size)
        return false;
    script->bytes = (const char *)(entry->choices + script->count);
    return script_is_sound(script);
}

static bool save_one(struct corpus *corpus, const struct casefile *file, const char *folder,
                     struct error *error)
{
    struct text text = {0};
    casefile_format(file, &text);
    char *path =
        text_format("%s/corpus/%016" PRIx64 ".case", folder, hash_bytes(text.data, text.size, 0));
    bool is_new = !file_exists(path);
    bool done = !is_new || file_write(path, text.data, text.size, error);
    corpus->files += is_new && done;
    free(path);
    text_free(&text);
    return done;
}

bool corpus_save(struct corpus *corpus, const char *folder, const char *property, size_t most,
                 struct error *error)
{
    for (size_t count = log_count(&corpus->cases); corpus->saved < count && most--;
         corpus->saved++) {
        struct casefile file = {.property = property};
        if (corpus_get(corpus, corpus->saved, &file.script) &&
            !save_one(corpus, &file, folder, error))
            return false;
    }
    return true;
}
