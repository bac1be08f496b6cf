#include "change/sources.h"

#include "base/utf8.h"

enum { LARGEST_SOURCE = 64 << 20, TELLING_TEXT = 12 };

/* Java's classes name their sources only from the package on. */
static bool has_its_path(const struct changed_file *file, const char *path)
{
    return file_ends_in(path, file->path) || file_ends_in(file->path, path);
}

/* Whether the diff's path leads to that file, from the working folder or the nearest above it. */
enum local { LOCAL_NONE, LOCAL_SAME, LOCAL_OTHER };

static enum local find_local(const struct changed_file *file, const char *path)
{
    AUTO_FREE char *folder = *file->path == '/' ? text_format("/") : file_absolute(".");
    for (char *end; (end = strrchr(folder, '/')); *end = '\0') {
        AUTO_FREE char *local = text_format("%s/%s", folder, file->path);
        if (file_exists(local))
            return file_is_same(local, path) ? LOCAL_SAME : LOCAL_OTHER;
    }
    return LOCAL_NONE;
}

static struct view bare(struct view line)
{
    line = view_skip(line, view_starts_with(line, UTF8_BYTE_ORDER_MARK) ? 3 : 0);
    while (line.size && strchr("\r \t", line.data[line.size - 1]))
        line.size--;
    return view_trim(line);
}

/* The first added line that the text lacks, or 0. `agreed` gets the size of those before it. */
static unsigned find_misfit(const struct changed_file *file, struct view rest, size_t *agreed)
{
    unsigned number = 1;
    for (size_t i = 0; i < file->line_count; number++) {
        const char *end = memchr(rest.data, '\n', rest.size);
        struct view line = {rest.data, end ? (size_t)(end - rest.data) : rest.size};
        if (number == file->lines[i].number || !rest.size) {
            if (!view_equals(bare(line), bare(view_of(file->lines[i].text))))
                return file->lines[i].number;
            *agreed += bare(line).size;
            i++;
        }
        rest = view_skip(rest, line.size + 1);
    }
    return 0;
}

static bool is_match(struct sources *sources, const struct changed_file *file, const char *path)
{
    CLEANUP(text_free) struct text text = {0};
    if (!file_is_regular(path) || !file_read(path, LARGEST_SOURCE, &text, &(struct error){0}))
        return has_its_path(file, path);
    size_t agreed = 0;
    unsigned misfit = find_misfit(file, text_view(&text), &agreed);
    enum local local = find_local(file, path);
    bool is_meant = local == LOCAL_SAME || (local == LOCAL_NONE && has_its_path(file, path));
    if (misfit && is_meant && !*sources->misfit.message)
        error_set(
            &sources->misfit,
            "the diff does not fit %s, whose line %u is not the one that it adds. Give a diff "
            "whose new side is the source that was built.",
            path, misfit);
    return !misfit && (is_meant || agreed >= TELLING_TEXT || (!agreed && has_its_path(file, path)));
}

const struct source_match *sources_match(struct sources *sources, const char *path)
{
    for (size_t i = sources->count; i--;)
        if (strcmp(sources->matches[i].path, path) == 0)
            return &sources->matches[i];
    struct source_match match = {text_format("%s", path)};
    const struct diff *diff = sources->diff;
    for (const struct changed_file *file = diff->files; file != diff->files + diff->count; file++)
        if (strcmp(file_name(file->path), file_name(path)) == 0 && is_match(sources, file, path) &&
            (!match.file || has_its_path(file, path)))
            match.file = file;
    APPEND(sources->matches, sources->count, match);
    return &sources->matches[sources->count - 1];
}

void sources_free(struct sources *sources)
{
    for (size_t i = 0; i < sources->count; i++)
        free(sources->matches[i].path);
    free(sources->matches);
}
