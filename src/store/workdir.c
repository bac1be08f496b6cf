#include "store/workdir.h"

#include "base/json.h"
#include "corpus/corpus.h"
#include "triage/findings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

bool workdir_uses_name(const char *name)
{
    static const char *const names[] = {
        WORKDIR_STATS,  WORKDIR_TIMELINE, WORKDIR_BRANCHES, WORKDIR_COUNTS,   WORKDIR_DIGEST,
        WORKDIR_REPORT, WORKDIR_CORPUS,   WORKDIR_SPARE,    WORKDIR_FAILURES, WORKDIR_EARLIER,
        WORKDIR_LOGS,   WORKDIR_HISTORY,  WORKDIR_DETAILS};
    return strings_have(&(struct strings){(char **)names, LENGTH(names)}, name);
}

char *workdir_path(const char *folder, const char *name)
{
    return text_format("%s/%s", folder, name);
}

char *workdir_case_path(const char *folder, const char *subfolder, uint64_t name)
{
    AUTO_FREE char *parent = workdir_path(folder, subfolder);
    return corpus_path(parent, name);
}

static bool list_in(const char *folder, const char *name, const char *suffix, struct strings *paths,
                    struct error *error)
{
    AUTO_FREE char *path = workdir_path(folder, name);
    return file_list(path, suffix, paths, error);
}

bool workdir_list_corpus(const char *folder, struct strings *cases, struct error *error)
{
    return list_in(folder, WORKDIR_CORPUS, ".case", cases, error);
}

bool workdir_list_failures(const char *folder, struct strings *folders, struct error *error)
{
    return list_in(folder, WORKDIR_FAILURES, "", folders, error);
}

bool workdir_write(const char *folder, const char *name, struct text *text, struct error *error)
{
    AUTO_FREE char *path = workdir_path(folder, name);
    bool done = file_write(path, text->data, text->size, error);
    text_free(text);
    return done;
}

/* A link, a pipe or a device stays where the user has put it. */
static bool move_contents(const char *from, const char *to, struct error *error)
{
    if (!file_is_regular(from))
        return !file_is_folder(from) || file_move(from, to, error);
    if (!file_is_link(from))
        return file_move(from, to, error);
    AUTO_FREE char *target = file_absolute(from);
    return file_copy(from, to, error) &&
           (unlink(target) == 0 ||
            error_set(error, "cannot remove %s: %s", target, strerror(errno)));
}

/* stats.json goes last, so a session that is killed halfway leaves the rest for the next to move.
 */
static const char *const figures[] = {WORKDIR_COUNTS, WORKDIR_TIMELINE, WORKDIR_BRANCHES,
                                      WORKDIR_DETAILS, WORKDIR_STATS};

char *workdir_set_figures_aside(const char *folder, struct error *error)
{
    char *target = file_first_unused(folder, WORKDIR_EARLIER "/", "", &(unsigned){0});
    bool done = file_make_folder(target, error);
    for (size_t i = 0; done && i < LENGTH(figures); i++) {
        AUTO_FREE char *from = workdir_path(folder, figures[i]);
        AUTO_FREE char *to = workdir_path(target, figures[i]);
        done = move_contents(from, to, error);
    }
    if (done)
        return target;
    free(target);
    return NULL;
}

unsigned workdir_count_earlier(const char *folder)
{
    unsigned count = 0;
    free(file_first_unused(folder, WORKDIR_EARLIER "/", "", &count));
    return count;
}

void workdir_remove_earlier(const char *folder, uint64_t number)
{
    AUTO_FREE char *earlier = text_format("%s/" WORKDIR_EARLIER "/%" PRIu64, folder, number);
    for (size_t i = 0; i < LENGTH(figures); i++) {
        AUTO_FREE char *path = workdir_path(earlier, figures[i]);
        unlink(path);
    }
    rmdir(earlier);
}

/* ---- Telling a campaign's folder from any other ---- */

/* stats.json may have been laid out anew, so has_our_stats knows it better than its marker. */
static const struct out_file replaced_files[] = {
    {WORKDIR_COUNTS, "bediv-census "},
    {WORKDIR_STATS, "\"unique_valid_traces\""},
    {WORKDIR_TIMELINE, "seconds,cpu_seconds,runs,"},
    {WORKDIR_BRANCHES, "branch,traces,valid_traces,"},
    {WORKDIR_HISTORY, "\"set_aside\""},
    {WORKDIR_DETAILS, "\"details_of\""},
    {WORKDIR_DIGEST, "bediv-digest "},
    {WORKDIR_REPORT, " - bediv</title>"},
    {NULL},
};

static bool has_our_stats(const char *folder)
{
    enum { LARGEST = 64 << 20 };
    AUTO_FREE char *path = workdir_path(folder, WORKDIR_STATS);
    CLEANUP(text_free) struct text text = {0};
    if (!file_is_regular(path) || !file_read_text(path, LARGEST, &text, &(struct error){0}))
        return false;
    struct view json = json_root(text_view(&text), &(size_t){0});
    return json_member(json, "property").size && json_member(json, "unique_valid_traces").size;
}

/* workdir_open makes the first three before anything else is written. */
static bool is_established(const char *folder)
{
    return (file_exists_in(folder, WORKDIR_LOCK) && file_exists_in(folder, WORKDIR_CORPUS) &&
            file_exists_in(folder, WORKDIR_FAILURES)) ||
           out_folder_has(folder, &replaced_files[0]) || has_our_stats(folder);
}

/* The signs are what a kill, a test, `bediv slurm` and shards leave. A test that passes leaves only
 * its --junit file. */
const struct out_layout workdir_layout = {
    "a campaign",
    replaced_files,
    is_established,
    (const char *const[]){
        WORKDIR_LOCK, WORKDIR_CLAIM, WORKDIR_FAILURES "/", WORKDIR_FAILURES "/*/" FINDING_ORIGINAL,
        WORKDIR_FAILURES "/*/" FINDING_SHRUNK, WORKDIR_FAILURES "/*/." FINDING_ORIGINAL ".*.draft",
        WORKDIR_LOGS "/", WORKDIR_LOGS "/task-*.txt", WORKDIR_LOGS "/merge.txt",
        "*/" WORKDIR_DIGEST, NULL},
    (const struct out_file[]){{WORKDIR_CORPUS},
                              {"*", "<testsuites>\n  <testsuite name="},
                              {"*", "\"name\": \"bediv\""},
                              {NULL}},
};

/* ---- The lock ---- */

/* A POSIX lock ends with the process however that dies, and workers do not inherit it. */
static int open_lock(const char *folder, int mode)
{
    AUTO_FREE char *path = workdir_path(folder, WORKDIR_LOCK);
    return open(path, mode | O_CLOEXEC, 0666);
}

bool workdir_is_held(const char *path)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    int fd = open_lock(path, O_RDONLY);
    if (fd < 0)
        return false;
    bool is_held = fcntl(fd, F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    close(fd);
    return is_held;
}

static bool hold(struct workdir *workdir, const char *path, bool is_out, struct error *error)
{
    *workdir = (struct workdir){.path = path, .lock = -1};
    if (!file_make_folder(path, error))
        return false;
    workdir->lock = open_lock(path, O_RDWR | O_CREAT);
    if (workdir->lock < 0)
        return error_set(error, "cannot write in %s: %s", workdir->path, strerror(errno));
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    /* Any other error is of a file system without locks, which is no reason to refuse. */
    if (fcntl(workdir->lock, F_SETLK, &whole) != 0 && (errno == EACCES || errno == EAGAIN))
        return error_set(error,
                         is_out ? "another campaign is running in %s; give this one its own --out"
                                : "a campaign is running in %s; stop it, or wait for its end",
                         path);
    return true;
}

bool workdir_hold(struct workdir *workdir, const char *path, struct error *error)
{
    return hold(workdir, path, false, error);
}

bool workdir_hold_out(struct workdir *workdir, const char *path, const struct out_layout *layout,
                      struct error *error)
{
    *workdir = (struct workdir){.path = path, .lock = -1};
    return out_folder_check(path, layout, error) && hold(workdir, path, true, error);
}

/* A user's .letter.2024.draft has the form too, so the name must be one that bediv writes. */
static bool is_our_draft(const char *entry)
{
    struct view drafted = file_drafted_name(entry);
    for (const struct out_file *file = replaced_files; file->name; file++)
        if (view_is(drafted, file->name))
            return true;
    return view_ends_with(drafted, ".case") || view_is(drafted, FINDING_REPORT) ||
           view_is(drafted, FINDING_INPUT);
}

static void remove_drafts_in(const char *folder)
{
    CLEANUP(strings_free) struct strings names = {0};
    file_list_names(folder, &names, &(struct error){0});
    for (size_t i = 0; i < names.count; i++) {
        if (is_our_draft(names.items[i])) {
            AUTO_FREE char *path = workdir_path(folder, names.items[i]);
            unlink(path);
        }
    }
}

/* Those that killed processes have left. No live one writes here, as the folder is held. */
static void remove_drafts(const char *folder)
{
    CLEANUP(strings_free) struct strings paths = {0};
    workdir_list_failures(folder, &paths, &(struct error){0});
    strings_add(&paths, workdir_path(folder, WORKDIR_CORPUS));
    strings_add(&paths, text_format("%s", folder));
    for (size_t i = 0; i < paths.count; i++)
        remove_drafts_in(paths.items[i]);
}

static bool make_subfolder(const char *folder, const char *name, struct error *error)
{
    AUTO_FREE char *path = workdir_path(folder, name);
    return file_make_folder(path, error);
}

bool workdir_open(struct workdir *workdir, const char *path, struct error *error)
{
    if (!workdir_hold_out(workdir, path, &workdir_layout, error))
        return false;
    remove_drafts(path);
    return make_subfolder(path, WORKDIR_CORPUS, error) &&
           make_subfolder(path, WORKDIR_FAILURES, error);
}

void workdir_close(struct workdir *workdir)
{
    if (workdir->lock >= 0)
        close(workdir->lock);
    workdir->lock = -1;
}
