#include "cli/stored.h"

#include "base/json.h"
#include "coverage/module.h"
#include "executor/properties.h"
#include "store/stats.h"

#include <stdlib.h>

bool stored_find_property(const char *folder, struct settings *settings, struct error *error)
{
    char *path = text_format("%s/stats.json", folder);
    struct text stats = {0};
    bool done = file_read(path, STATS_MAX_FILE, &stats, error);
    struct view json = json_root((struct view){stats.data, done ? stats.size : 0});
    struct view name = json_unquoted(json_member(json, "property"));
    char *property = memory_copy(name.data, name.size);
    uint64_t build = 0;
    done = done && (name.size || error_set(error, "%s is damaged", path)) &&
           (settings->property = properties_find(property, error));
    if (done && view_to_number(json_unquoted(json_member(json, "build")), 16, &build) &&
        build != module_build())
        warning_print(
            "%s is a campaign of another build. If the generator has changed, so have the inputs.",
            folder);
    free(property);
    text_free(&stats);
    free(path);
    return done;
}

bool stored_set_corpus(const char *folder, size_t count, struct error *error)
{
    char *path = text_format("%s/stats.json", folder);
    struct text before = {0};
    struct text after = {0};
    bool done = file_read(path, STATS_MAX_FILE, &before, error);
    struct view number = json_member(json_root(text_view(&before)), "corpus");
    if (done && number.size) {
        text_append(&after, before.data, (size_t)(number.data - before.data));
        text_printf(&after, "%zu%s", count, number.data + number.size);
        done = file_write(path, after.data, after.size, error);
    }
    text_free(&after);
    text_free(&before);
    free(path);
    return done;
}
