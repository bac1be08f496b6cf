#include "store/workdir.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A POSIX lock ends with the process however that dies, and workers do not inherit it. */
static int open_lock(const char *folder, int mode)
{
    char *path = text_format("%s/.lock", folder);
    int fd = open(path, mode | O_CLOEXEC, 0666);
    free(path);
    return fd;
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

bool workdir_hold(struct workdir *folder, const char *path, struct error *error)
{
    *folder = (struct workdir){.path = path, .lock = -1};
    if (!file_make_folder(path, error))
        return false;
    folder->lock = open_lock(path, O_RDWR | O_CREAT);
    if (folder->lock < 0)
        return error_set(error, "cannot write in %s: %s", folder->path, strerror(errno));
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    /* Any other error is of a file system without locks, which is no reason to refuse. */
    if (fcntl(folder->lock, F_SETLK, &whole) != 0 && (errno == EACCES || errno == EAGAIN))
        return error_set(error, "another campaign is running in %s; give this one its own --out",
                         folder->path);
    return true;
}

static void remove_drafts(const struct workdir *folder)
{
    char *failures = text_format("%s/failures", folder->path);
    struct strings paths = {0};
    file_list(failures, "", &paths, &(struct error){0});
    strings_add(&paths, text_format("%s/corpus", folder->path));
    strings_add(&paths, text_format("%s", folder->path));
    for (size_t i = 0; i < paths.count; i++)
        file_remove_drafts(paths.items[i]);
    strings_free(&paths);
    free(failures);
}

static bool make_subfolder(const struct workdir *folder, const char *name, struct error *error)
{
    char *path = text_format("%s/%s", folder->path, name);
    bool done = file_make_folder(path, error);
    free(path);
    return done;
}

bool workdir_open(struct workdir *folder, const char *path, struct error *error)
{
    if (!workdir_hold(folder, path, error))
        return false;
    remove_drafts(folder);
    return make_subfolder(folder, "corpus", error) && make_subfolder(folder, "failures", error);
}

/* stats.json goes last, so a start that is killed halfway leaves the rest for the next to move. */
char *workdir_set_figures_aside(const struct workdir *folder, struct error *error)
{
    static const char *const names[] = {"census", "timeline.csv", "branches.csv", "stats.json"};
    char *target = file_first_unused(folder->path, "earlier/", "", &(unsigned){0});
    bool done = file_make_folder(target, error);
    for (size_t i = 0; done && i < LENGTH(names); i++) {
        char *from = text_format("%s/%s", folder->path, names[i]);
        char *to = text_format("%s/%s", target, names[i]);
        done = file_move(from, to, error);
        free(to);
        free(from);
    }
    if (done)
        return target;
    free(target);
    return NULL;
}

unsigned workdir_count_earlier(const struct workdir *folder)
{
    unsigned count = 0;
    free(file_first_unused(folder->path, "earlier/", "", &count));
    return count;
}

void workdir_close(struct workdir *folder)
{
    if (folder->lock >= 0)
        close(folder->lock);
    folder->lock = -1;
}

static bool store(const struct workdir *folder, const char *name, struct text *text,
                  bool (*put)(const char *, const void *, size_t, struct error *),
                  struct error *error)
{
    char *path = text_format("%s/%s", folder->path, name);
    bool done = put(path, text->data, text->size, error);
    free(path);
    text_free(text);
    return done;
}

bool workdir_write(const struct workdir *folder, const char *name, struct text *text,
                   struct error *error)
{
    return store(folder, name, text, file_write, error);
}

bool workdir_append(const struct workdir *folder, const char *name, struct text *text,
                    struct error *error)
{
    return store(folder, name, text, file_append, error);
}
