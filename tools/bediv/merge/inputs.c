#include "merge/inputs.h"

#include "campaign/result.h"

#include "sync/shards.h"

enum { MOST_NAMED = 10 };

/* ---- Finding and reading them ---- */

static struct input *add_input(struct inputs *inputs, const char *folder)
{
    char *path = file_absolute(folder);
    for (size_t i = 0; i < inputs->count; i++) {
        if (strcmp(inputs->items[i].folder, path) == 0) {
            free(path);
            return &inputs->items[i];
        }
    }
    APPEND(inputs->items, inputs->count, (struct input){path});
    return &inputs->items[inputs->count - 1];
}

static bool add_folder(struct inputs *inputs, const char *folder, struct error *error)
{
    CLEANUP(strings_free) struct strings shards = {0};
    if (!file_is_folder(folder))
        return error_set(error, "there is no folder %s", folder);
    bool done = shards_list(folder, &shards, error);
    if (result_is_in(folder))
        add_input(inputs, folder);
    else if (done && !shards.count)
        done = error_set(error, "%s holds no campaign and no shards, as bediv-out/PROPERTY would",
                         folder);
    for (size_t i = 0; i < shards.count; i++)
        add_input(inputs, shards.items[i]);
    return done;
}

static int by_folder(const void *a, const void *b)
{
    return strcmp(((const struct input *)a)->folder, ((const struct input *)b)->folder);
}

/* ---- One build and one property ---- */

/* The build that most of them have, and of equals the one that was named first. Merges have a say
 * only among themselves. */
static const struct input *find_usual(const struct inputs *inputs)
{
    const struct input *usual = inputs->items;
    size_t most = 0;
    for (const struct input *input = inputs->items; input < inputs->items + inputs->count;
         input++) {
        size_t votes = 0;
        for (size_t i = 0; i < inputs->count; i++)
            votes += inputs->items[i].file.build != input->file.build ? 0
                     : inputs->items[i].file.merged                   ? 1
                                                                      : inputs->count;
        usual = votes > most ? input : usual;
        most = MAX(most, votes);
    }
    return usual;
}

static bool check_alike(struct inputs *inputs, struct error *error)
{
    const struct input *usual = find_usual(inputs);
    CLEANUP(text_free) struct text odd = {0};
    size_t count = 0;
    for (struct input *input = inputs->items; input < inputs->items + inputs->count; input++) {
        if (strcmp(input->file.property, usual->file.property) != 0)
            return error_set(error, "%s is of the property '%s', and %s of '%s'", input->folder,
                             input->file.property, usual->folder, usual->file.property);
        if (input->file.build == usual->file.build)
            continue;
        input->is_stale = input->file.merged && (input->is_target || shards_are_in(input->folder));
        if (!input->is_stale && count++ < MOST_NAMED)
            text_printf(&odd, "\n    %s", input->folder);
    }
    if (count > MOST_NAMED)
        text_printf(&odd, "\n    and %zu more", count - MOST_NAMED);
    if (count)
        error_set(error,
                  "the counts of different builds do not add up. Resume these with the harness of "
                  "%s, or leave them out:%s",
                  usual->folder, odd.data);
    return !count;
}

/* ---- Each session once ---- */

static void add_sessions(struct inputs *inputs, size_t index)
{
    const struct sessions *own = &inputs->items[index].file.sessions;
    for (size_t i = 0; i < own->count; i++)
        APPEND(inputs->sessions, inputs->session_count,
               (struct input_session){&own->items[i], index});
}

static int by_id_and_latest(const void *a, const void *b)
{
    const struct input_session *x = a;
    const struct input_session *y = b;
    int order = COMPARE(x->session->id, y->session->id);
    order = order ? order : COMPARE(y->session->totals.seconds, x->session->totals.seconds);
    return order ? order : COMPARE(x->input, y->input);
}

static bool is_held_elsewhere(const struct inputs *inputs, const struct input_session *own)
{
    uint64_t id = own->session->id;
    const struct input_session *other = own;
    while (other > inputs->sessions && other[-1].session->id == id)
        other--;
    for (; other < inputs->sessions + inputs->session_count && other->session->id == id; other++)
        if (other->input != own->input &&
            other->session->totals.seconds >= own->session->totals.seconds &&
            input_counts(&inputs->items[other->input]))
            return true;
    return false;
}

static bool is_repeat(const struct inputs *inputs, size_t index)
{
    for (size_t i = 0; i < inputs->session_count; i++)
        if (inputs->sessions[i].input == index && !is_held_elsewhere(inputs, &inputs->sessions[i]))
            return false;
    return true;
}

/* The target gives way first, and then other merges, as their counts are estimates already. */
static void keep_each_session_once(struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (!inputs->items[i].is_stale)
            add_sessions(inputs, i);
    if (inputs->session_count)
        qsort(inputs->sessions, inputs->session_count, sizeof *inputs->sessions, by_id_and_latest);
    for (int turn = 0; turn < 3; turn++) {
        for (size_t i = inputs->count; i--;) {
            struct input *input = &inputs->items[i];
            if (turn == (input->is_target ? 0 : input->file.merged ? 1 : 2))
                input->is_repeat = is_repeat(inputs, i);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < inputs->session_count; i++)
        if (!kept || inputs->sessions[kept - 1].session->id != inputs->sessions[i].session->id)
            inputs->sessions[kept++] = inputs->sessions[i];
    inputs->session_count = kept;
}

bool inputs_load(struct inputs *inputs, const struct strings *folders, const char *target,
                 struct error *error)
{
    *inputs = (struct inputs){0};
    for (size_t i = 0; i < folders->count; i++)
        if (!add_folder(inputs, folders->items[i], error))
            return false;
    if (target && result_is_in(target))
        add_input(inputs, target)->is_target = true;
    if (!inputs->count)
        return error_set(error, "no campaign is named");
    for (size_t i = 0; i < inputs->count; i++) {
        if (!stats_file_read(&inputs->items[i].file, inputs->items[i].folder, error))
            return false;
        stats_zero_missing(&inputs->items[i].file.stats);
    }
    if (!check_alike(inputs, error))
        return false;
    qsort(inputs->items, inputs->count, sizeof *inputs->items, by_folder);
    keep_each_session_once(inputs);
    return true;
}

void inputs_free(struct inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        free(inputs->items[i].folder);
        stats_file_free(&inputs->items[i].file);
    }
    free(inputs->items);
    free(inputs->sessions);
}

const struct input *inputs_first(const struct inputs *inputs)
{
    const struct input *input = inputs->items;
    while (!input_counts(input))
        input++;
    return input;
}
