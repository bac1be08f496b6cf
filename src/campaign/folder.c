#include "campaign/folder.h"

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

bool folder_is_held(const char *path)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    int fd = open_lock(path, O_RDONLY);
    if (fd < 0)
        return false;
    bool is_held = fcntl(fd, F_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
    close(fd);
    return is_held;
}

bool folder_hold(struct folder *folder, const char *path, struct error *error)
{
    *folder = (struct folder){.path = path, .lock = -1};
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

static void remove_drafts(const struct folder *folder)
{
    char *failures = text_format("%s/failures", folder->path);
    struct paths paths = {0};
    file_list(failures, "", &paths, &(struct error){0});
    paths_add(&paths, text_format("%s/corpus", folder->path));
    paths_add(&paths, text_format("%s", folder->path));
    for (size_t i = 0; i < paths.count; i++)
        file_remove_drafts(paths.items[i]);
    paths_free(&paths);
    free(failures);
}

static bool make_subfolder(const struct folder *folder, const char *name, struct error *error)
{
    char *path = text_format("%s/%s", folder->path, name);
    bool done = file_make_folder(path, error);
    free(path);
    return done;
}

bool folder_open(struct folder *folder, const char *path, struct error *error)
{
    if (!folder_hold(folder, path, error))
        return false;
    remove_drafts(folder);
    return make_subfolder(folder, "corpus", error) && make_subfolder(folder, "failures", error);
}

/* stats.json goes last, so a start that is killed halfway leaves the rest for the next to move. */
char *folder_set_figures_aside(const struct folder *folder, struct error *error)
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

unsigned folder_count_earlier(const struct folder *folder)
{
    unsigned count = 0;
    free(file_first_unused(folder->path, "earlier/", "", &count));
    return count;
}

void folder_close(struct folder *folder)
{
    if (folder->lock >= 0)
        close(folder->lock);
    folder->lock = -1;
}

static bool store(const struct folder *folder, const char *name, struct text *text,
                  bool (*put)(const char *, const void *, size_t, struct error *),
                  struct error *error)
{
    char *path = text_format("%s/%s", folder->path, name);
    bool done = put(path, text->data, text->size, error);
    free(path);
    text_free(text);
    return done;
}

bool folder_write(const struct folder *folder, const char *name, struct text *text,
                  struct error *error)
{
    return store(folder, name, text, file_write, error);
}

bool folder_append(const struct folder *folder, const char *name, struct text *text,
                   struct error *error)
{
    return store(folder, name, text, file_append, error);
}
