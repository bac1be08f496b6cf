#include "campaign/corpus.h"

#include "base/file.h"
#include "base/hash.h"
#include "case/casefile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CASES = 1 << 20 };
#define MAX_BYTES ((size_t)3 << 30)

struct entry {
    uint32_t count, byte_count, claim_count, is_valid;
    struct choice choices[]; /* and then the bytes; the claims come last */
};

static size_t size_of_entry(const struct script *script, size_t claim_count)
{
    size_t words = (script_size(script) + sizeof(uint32_t) - 1) / sizeof(uint32_t) + claim_count;
    return sizeof(struct entry) + words * sizeof(uint32_t);
}

struct corpus corpus_create(struct shared *shared)
{
    struct corpus corpus = {.cases = log_create(shared, MAX_CASES, MAX_BYTES)};
    corpus.names = shared_scratch(shared, MAX_CASES * sizeof *corpus.names);
    return corpus;
}

void corpus_add(const struct corpus *corpus, const struct script *script, struct claims claims)
{
    size_t size = size_of_entry(script, claims.count);
    struct entry *entry = log_reserve(&corpus->cases, size);
    if (!entry)
        return;
    *entry = (struct entry){(uint32_t)script->count, (uint32_t)script->byte_count, claims.count,
                            claims.is_valid};
    script_copy(script, entry->choices);
    if (claims.count)
        memcpy((char *)entry + size_of_entry(script, 0), claims.hits,
               claims.count * sizeof *claims.hits);
    log_publish(&corpus->cases, entry, size);
}

/* Gives the script's sizes, but not its bytes. */
static const struct entry *entry_at(const struct corpus *corpus, size_t index,
                                    struct script *script, struct claims *claims)
{
    size_t size = 0;
    const struct entry *entry = log_get(&corpus->cases, index, &size);
    if (!entry || size < sizeof *entry)
        return NULL;
    *script = (struct script){entry->choices, NULL, entry->count, entry->byte_count};
    *claims = (struct claims){NULL, entry->claim_count, entry->is_valid};
    return size == size_of_entry(script, claims->count) ? entry : NULL;
}

size_t corpus_size_of(const struct corpus *corpus, size_t index)
{
    struct script script;
    return entry_at(corpus, index, &script, &(struct claims){0}) ? script_size(&script) : 0;
}

bool corpus_get(const struct corpus *corpus, size_t index, struct script *script)
{
    const struct entry *entry = entry_at(corpus, index, script, &(struct claims){0});
    if (!entry)
        return false;
    script->bytes = (const char *)(entry->choices + script->count);
    return script_is_sound(script);
}

struct claims corpus_claims_of(const struct corpus *corpus, size_t index)
{
    struct script script;
    struct claims claims;
    const struct entry *entry = entry_at(corpus, index, &script, &claims);
    if (!entry)
        return (struct claims){0};
    claims.hits = (const uint32_t *)((const char *)entry + size_of_entry(&script, 0));
    return claims;
}

char *corpus_path(const char *folder, const char *subfolder, uint64_t name)
{
    return text_format("%s/%s/%016" PRIx64 ".case", folder, subfolder, name);
}

static bool save_one(struct corpus *corpus, const struct casefile *file, const char *folder,
                     struct error *error)
{
    struct text text = {0};
    casefile_format(file, &text);
    corpus->names[corpus->saved] = hash_bytes(text.data, text.size, 0);
    char *path = corpus_path(folder, "corpus", corpus->names[corpus->saved]);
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
