#include "campaign/folder.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A POSIX lock ends with the process however that dies, and workers do not inherit it. */
static bool take_lock(struct folder *folder, struct error *error)
{
    char *path = text_format("%s/.lock", folder->path);
    folder->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    free(path);
    if (folder->lock < 0)
        return error_set(error, "cannot write in %s: %s", folder->path, strerror(errno));
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    /* Any other error is of a file system without locks, which is no reason to refuse. */
    if (fcntl(folder->lock, F_SETLK, &whole) != 0 && (errno == EACCES || errno == EAGAIN))
        return error_set(error, "another campaign is running in %s; give this one its own --out",
                         folder->path);
    return true;
}

static bool check_owner(const struct folder *folder, const char *property, struct error *error)
{
    static const char key[] = "\"property\": \"";
    char *path = text_format("%s/stats.json", folder->path);
    struct text stats = {0};
    bool ours = !file_exists(path) || file_read(path, 64 << 20, &stats, error);
    const char *owner = ours && stats.data ? strstr(stats.data, key) : NULL;
    if (owner) {
        owner += strlen(key);
        size_t size = strcspn(owner, "\"");
        if (size != strlen(property) || memcmp(owner, property, size) != 0)
            ours = error_set(error,
                             "%s holds a campaign of the property '%.*s'; give '%s' its own --out",
                             folder->path, (int)MIN(size, 200), owner, property);
    }
    text_free(&stats);
    free(path);
    return ours;
}

static bool move_into(const struct folder *folder, const char *name, const char *target,
                      struct error *error)
{
    char *from = text_format("%s/%s", folder->path, name);
    char *to = text_format("%s/%s", target, name);
    bool done = !file_exists(from) ||
                (file_make_folder(target, error) &&
                 (rename(from, to) == 0 ||
                  error_set(error, "cannot move %s to %s: %s", from, to, strerror(errno))));
    free(to);
    free(from);
    return done;
}

static bool set_figures_aside(struct folder *folder, struct error *error)
{
    char *target = NULL;
    for (;; folder->earlier_starts++, free(target)) {
        target = text_format("%s/earlier/%u", folder->path, folder->earlier_starts + 1);
        if (!file_exists(target))
            break;
    }
    bool done = move_into(folder, "timeline.csv", target, error) &&
                move_into(folder, "branches.csv", target, error) &&
                move_into(folder, "stats.json", target, error);
    folder->earlier_starts += file_exists(target);
    free(target);
    return done;
}

static bool make_subfolder(const struct folder *folder, const char *name, struct error *error)
{
    char *path = text_format("%s/%s", folder->path, name);
    bool done = file_make_folder(path, error);
    free(path);
    return done;
}

bool folder_open(struct folder *folder, const char *path, const char *property, struct error *error)
{
    *folder = (struct folder){.path = path, .lock = -1};
    return file_make_folder(path, error) && take_lock(folder, error) &&
           check_owner(folder, property, error) && make_subfolder(folder, "corpus", error) &&
           make_subfolder(folder, "failures", error) && set_figures_aside(folder, error);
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
