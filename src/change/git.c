#include "change/git.h"

#include "base/process.h"
#include "change/diff.h"

enum { LARGEST_NEW_FILE = 16 << 20 };

static void add_new_file(const char *path, struct text *diff)
{
    CLEANUP(text_free) struct text contents = {0};
    if (strpbrk(path, "\t\n") || !file_is_regular(path) ||
        !file_read(path, LARGEST_NEW_FILE, &contents, &(struct error){0}))
        return;
    text_end_line(&contents);
    size_t count = 0;
    for (size_t i = 0; i < contents.size; i++)
        count += contents.data[i] == '\n';
    text_printf(diff, "--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%zu @@\n", path, count);
    for (size_t i = 0; i < contents.size; i++) {
        text_append(diff, "+", !i || contents.data[i - 1] == '\n');
        text_append(diff, contents.data + i, 1);
    }
}

bool git_diff(const char *revision, struct text *diff, struct error *error)
{
    const char *const compare[] = {"git",
                                   "-c",
                                   "diff.relative=false",
                                   "diff",
                                   "--unified=0",
                                   "--no-color",
                                   "--no-ext-diff",
                                   "--no-textconv",
                                   "--find-renames",
                                   "--submodule=diff",
                                   "--src-prefix=a/",
                                   "--dst-prefix=b/",
                                   revision,
                                   "--",
                                   NULL};
    const char *const list[] = {"git", "ls-files", "--others", "--exclude-standard",
                                "-z",  "--",       ":/",       NULL};
    const struct text nothing = {0};
    CLEANUP(text_free) struct text names = {0};
    if (!process_on_path("git"))
        return error_set(error,
                         "--changed needs git, which is not on the PATH; --diff takes a file");
    if (!process_run_showing_errors(list, &nothing, &names))
        return error_set(
            error,
            "--changed needs the working folder to be in a git repository, and git to accept that");
    if (*revision == '-' || !process_run_showing_errors(compare, &nothing, diff))
        return error_set(error,
                         "--changed: git cannot compare with '%s'. A shallow clone may lack that "
                         "revision.",
                         revision);
    bool is_range = strstr(revision, "..");
    for (size_t at = 0; !is_range && at < names.size; at += strlen(names.data + at) + 1)
        if (diff_is_source(names.data + at))
            add_new_file(names.data + at, diff);
    return true;
}
