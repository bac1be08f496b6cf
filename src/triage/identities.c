#include "triage/identities.h"

void identities_free(struct identities *self)
{
    free(self->links);
    free(self->aliases);
}

static struct id_pair pair_of(const char *key, const char *id)
{
    struct id_pair pair;
    snprintf(pair.key, sizeof pair.key, "%s", key);
    snprintf(pair.id, sizeof pair.id, "%s", id);
    return pair;
}

void identities_add_alias(struct identities *self, const char *old_id, const char *new_id)
{
    APPEND(self->aliases, self->alias_count, pair_of(old_id, new_id));
}

/* The first link with that key, and that ID too unless it is NULL. */
static const struct id_pair *find(const struct identities *self, const char *key, const char *id)
{
    for (size_t i = 0; i < self->link_count; i++)
        if (strcmp(self->links[i].key, key) == 0 && (!id || strcmp(self->links[i].id, id) == 0))
            return &self->links[i];
    return NULL;
}

static size_t count_links(const struct identities *self, const char *key)
{
    size_t count = 0;
    for (size_t i = 0; i < self->link_count; i++)
        count += strcmp(self->links[i].key, key) == 0;
    return count;
}

static void join_accesses(struct identities *self, struct failure *failure)
{
    const struct id_pair *known = find(self, failure->plain_id, NULL);
    known = known ? known : find(self, failure->id, NULL);
    struct id_pair pair = pair_of(failure->id, known ? known->id : failure->id);
    if (!find(self, pair.key, NULL))
        APPEND(self->links, self->link_count, pair);
    if (!find(self, failure->plain_id, NULL))
        APPEND(self->links, self->link_count, pair_of(failure->plain_id, pair.id));
    memcpy(failure->id, pair.id, sizeof pair.id);
}

static void limit_messages(struct identities *self, struct failure *failure)
{
    if (find(self, failure->plain_id, failure->id))
        return;
    if (count_links(self, failure->plain_id) < MOST_MESSAGES_PER_PLACE)
        APPEND(self->links, self->link_count, pair_of(failure->plain_id, failure->id));
    else
        memcpy(failure->id, find(self, failure->plain_id, NULL)->id, sizeof failure->id);
}

/* Those that no stack places are taken for the first that one does. */
static void join_peaks(struct identities *self, struct failure *failure)
{
    const char *any = failure_kind_name(FAILURE_OUT_OF_MEMORY);
    const char *first_with_stack = "stack";
    const struct id_pair *known = find(self, any, NULL);
    struct id_pair first = known ? *known : pair_of(any, failure->id);
    if (!known)
        APPEND(self->links, self->link_count, first);
    bool is_placed = failure->stack.depth && !failure->is_brief_peak;
    if (is_placed && !find(self, first_with_stack, NULL))
        APPEND(self->links, self->link_count, pair_of(first_with_stack, failure->id));
    if (!is_placed || find(self, first_with_stack, failure->id))
        memcpy(failure->id, first.id, sizeof failure->id);
}

struct failure identities_examine(struct identities *self, const struct worker *worker)
{
    struct failure failure = failure_examine(worker);
    if (failure.kind == FAILURE_SANITIZER)
        join_accesses(self, &failure);
    else if (failure.kind == FAILURE_CHECK)
        limit_messages(self, &failure);
    else if (failure.kind == FAILURE_OUT_OF_MEMORY)
        join_peaks(self, &failure);
    for (size_t i = 0; i < self->alias_count; i++) {
        const struct id_pair *alias = &self->aliases[i];
        if (strcmp(failure.id, alias->key) == 0)
            memcpy(failure.id, alias->id, sizeof failure.id);
        else if (strcmp(failure.id, alias->id) == 0)
            memcpy(failure.id, alias->key, sizeof failure.id);
    }
    return failure;
}
