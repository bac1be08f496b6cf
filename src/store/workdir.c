#include "store/workdir.h"

#include "corpus/corpus.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

bool workdir_uses_name(const char *name)
{
    static const char *const names[] = {WORKDIR_STATS,   WORKDIR_TIMELINE, WORKDIR_BRANCHES,
                                        WORKDIR_COUNTS,  WORKDIR_DIGEST,   WORKDIR_REPORT,
                                        WORKDIR_CORPUS,  WORKDIR_SPARE,    WORKDIR_FAILURES,
                                        WORKDIR_EARLIER, WORKDIR_LOGS};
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

/* stats.json goes last, so a session that is killed halfway leaves the rest for the next to move.
 */
char *workdir_set_figures_aside(const char *folder, struct error *error)
{
    static const char *const names[] = {WORKDIR_COUNTS, WORKDIR_TIMELINE, WORKDIR_BRANCHES,
                                        WORKDIR_STATS};
    char *target = file_first_unused(folder, WORKDIR_EARLIER "/", "", &(unsigned){0});
    bool done = file_make_folder(target, error);
    for (size_t i = 0; done && i < LENGTH(names); i++) {
        AUTO_FREE char *from = workdir_path(folder, names[i]);
        AUTO_FREE char *to = workdir_path(target, names[i]);
        done = file_move(from, to, error);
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

/* ---- The lock ---- */

/* A POSIX lock ends with the process however that dies, and workers do not inherit it. */
static int open_lock(const char *folder, int mode)
{
    AUTO_FREE char *path = text_format("%s/.lock", folder);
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

bool workdir_hold(struct workdir *workdir, const char *path, struct error *error)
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
        return error_set(error, "another campaign is running in %s; give this one its own --out",
                         workdir->path);
    return true;
}

static void remove_drafts(const char *folder)
{
    CLEANUP(strings_free) struct strings paths = {0};
    workdir_list_failures(folder, &paths, &(struct error){0});
    strings_add(&paths, workdir_path(folder, WORKDIR_CORPUS));
    strings_add(&paths, text_format("%s", folder));
    for (size_t i = 0; i < paths.count; i++)
        file_remove_drafts(paths.items[i]);
}

static bool make_subfolder(const char *folder, const char *name, struct error *error)
{
    AUTO_FREE char *path = workdir_path(folder, name);
    return file_make_folder(path, error);
}

bool workdir_open(struct workdir *workdir, const char *path, struct error *error)
{
    if (!workdir_hold(workdir, path, error))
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
