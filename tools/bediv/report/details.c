#include "report/details.h"

#include "base/json.h"
#include "store/details_file.h"
#include "store/workdir.h"
#include "sync/shards.h"

static int by_site(const void *a, const void *b)
{
    const struct comparison *x = a;
    const struct comparison *y = b;
    return x->site != y->site ? COMPARE(x->site, y->site) : COMPARE(x->json.data, y->json.data);
}

static void sort_comparisons(struct details *details)
{
    if (details->comparison_count)
        qsort(details->comparisons, details->comparison_count, sizeof *details->comparisons,
              by_site);
}

static void add_file(struct details *details, const struct result *result, const char *folder)
{
    struct text text = {0};
    struct view json = details_file_read(folder, result->file.build, &text);
    strings_add(&details->owned, text.data);
    for (struct view name, value; json_next_member(&json, &name, &value);) {
        if (view_is(name, "generator") &&
            json_number_in(value, "runs") >= json_number_in(details->generator, "runs"))
            details->generator = value;
        if (view_is(name, "changes")) {
            details->has_diff = true;
            tested_lines_parse(&details->changes, value);
        }
        for (struct view item; view_is(name, "examples") && json_next(&value, &item);)
            APPEND(details->examples, details->example_count,
                   (struct example){item, json_number_in(item, "size"), result, folder});
        for (struct view item; view_is(name, "operands") && json_next(&value, &item);)
            APPEND(
                details->comparisons, details->comparison_count,
                (struct comparison){(uint32_t)(json_count_in(item, "site") % SITE_OFFSETS), item});
    }
}

static void give_to_sites(struct example *example, struct sites *sites)
{
    struct view modules = json_member(example->json, "branches");
    for (struct view name, indexes; json_next_member(&modules, &name, &indexes);) {
        uint64_t key = 0;
        view_to_number(name, 16, &key);
        for (struct view item; json_next(&indexes, &item);) {
            uint64_t index = 0;
            struct site *site =
                view_to_number(item, 10, &index) ? sites_find(sites, key, index) : NULL;
            if (site && (!site->example || example->size < site->example->size))
                site->example = example;
        }
    }
}

void details_load(struct details *details, const struct result *result, struct sites *sites)
{
    strings_add(&details->owned, text_format("%s", result->folder));
    shards_list(result->folder, &details->owned, &(struct error){0});
    for (size_t count = details->owned.count, i = count > 1; i < count; i++)
        add_file(details, result, details->owned.items[i]);
    tested_lines_settle(&details->changes, JOIN_SHARDS);
    sort_comparisons(details);
    for (size_t i = 0; i < details->example_count; i++)
        give_to_sites(&details->examples[i], sites);
}

void details_add(struct details *sum, const struct details *other)
{
    sum->has_diff |= other->has_diff;
    for (size_t i = 0; i < other->changes.count; i++)
        tested_lines_add(&sum->changes, other->changes.items[i]);
    tested_lines_settle(&sum->changes, JOIN_PROPERTIES);
}

char *example_replay_command(const struct example *example)
{
    const struct invocation *harness = &example->result->file.harness;
    uint64_t name = 0;
    view_to_number(json_unquoted(json_member(example->json, "case")), 16, &name);
    AUTO_FREE char *path = workdir_case_path(example->folder, WORKDIR_CORPUS, name);
    if (!file_exists(path))
        return NULL;
    AUTO_FREE char *whole = file_absolute(path);
    struct text command = {0};
    report_format_replay(harness, "", whole, &command);
    return command.data;
}

void details_free(struct details *details)
{
    strings_free(&details->owned);
    free(details->examples);
    free(details->comparisons);
    tested_lines_free(&details->changes);
}
