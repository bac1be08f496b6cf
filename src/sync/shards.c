#include "sync/shards.h"

#include "base/view.h"
#include "store/workdir.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_NAME = 100 };

/* A merge may put its own files beside the shards. */
bool shards_check_name(const char *name, struct error *error)
{
    if (workdir_uses_name(name))
        return error_set(error, "a name that a campaign's folder does not use itself");
    size_t size = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    return (size && size <= LONGEST_NAME && !name[size] && *name != '.') ||
           error_set(error, "a name of up to %d letters, digits, '_', '-' and inner dots",
                     LONGEST_NAME);
}

static bool number_in(const char *variable, uint64_t *number)
{
    const char *value = getenv(variable);
    return value && view_to_number(view_of(value), 10, number);
}

/* The job's own number is left out, so that a later submission resumes the same shards. */
static char *name_of_task(void)
{
    uint64_t task = 0;
    uint64_t ranks = 0;
    uint64_t rank = 0;
    bool is_in_array = number_in("SLURM_ARRAY_TASK_ID", &task);
    if (number_in("SLURM_STEP_NUM_TASKS", &ranks) && ranks > 1 && number_in("SLURM_PROCID", &rank))
        return is_in_array ? text_format("task-%" PRIu64 "-%" PRIu64, task, rank)
                           : text_format("task-%" PRIu64, rank);
    return is_in_array ? text_format("task-%" PRIu64, task) : NULL;
}

char *shards_name_of(const char *given)
{
    return !given                            ? name_of_task()
           : strcmp(given, SHARDS_NONE) != 0 ? text_format("%s", given)
                                             : NULL;
}

bool shards_list(const char *folder, struct strings *shards, struct error *error)
{
    CLEANUP(strings_free) struct strings entries = {0};
    bool done = file_list(folder, "", &entries, error);
    for (size_t i = 0; i < entries.count; i++)
        if (file_exists_in(entries.items[i], WORKDIR_DIGEST))
            strings_add(shards, text_format("%s", entries.items[i]));
    return done;
}

bool shards_are_in(const char *folder)
{
    CLEANUP(strings_free) struct strings shards = {0};
    shards_list(folder, &shards, &(struct error){0});
    return shards.count;
}
