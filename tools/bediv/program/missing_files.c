#include "program/missing_files.h"

#include "base/file.h"

#include <fcntl.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_FILES = 2000, MOST_IN_SUBFOLDER = 100, MOST_FOLDERS = 200 };

static void add_file(struct missing_files *self, const char *path, const char *stand_in)
{
    int fd = open(stand_in, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0 && close(fd) == 0 &&
        inotify_add_watch(self->events, stand_in, IN_CLOSE_NOWRITE) == (int)self->paths.count + 1)
        strings_add(&self->paths, text_format("%s", path));
}

/* The nearest come first, as there may be too many. */
struct missing_files missing_files_watch(const char *folder)
{
    struct missing_files self = {inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    CLEANUP(strings_free) struct strings queue = {0};
    strings_add(&queue, text_format("."));
    for (size_t next = 0; next < queue.count && self.events >= 0; next++) {
        CLEANUP(strings_free) struct strings names = {0};
        file_list_names(queue.items[next], &names, &(struct error){0});
        size_t count = next ? MIN(names.count, MOST_IN_SUBFOLDER) : names.count;
        for (size_t i = 0; i < count && self.paths.count < MOST_FILES; i++) {
            AUTO_FREE char *path = text_format("%s/%s", queue.items[next], names.items[i]);
            AUTO_FREE char *stand_in = text_format("%s/%s", folder, path);
            if (file_is_regular(path)) {
                add_file(&self, path + strlen("./"), stand_in);
            } else if (file_is_folder(path) && queue.count < MOST_FOLDERS) {
                mkdir(stand_in, 0700);
                strings_add(&queue, text_format("%s", path));
            }
        }
    }
    return self;
}

const char *missing_files_first_read(const struct missing_files *self)
{
    struct inotify_event event;
    while (read(self->events, &event, sizeof event) == sizeof event)
        if (event.mask & IN_CLOSE_NOWRITE && (size_t)event.wd - 1 < self->paths.count)
            return self->paths.items[event.wd - 1];
    return NULL;
}

void missing_files_free(struct missing_files *self)
{
    if (self->events >= 0)
        close(self->events);
    strings_free(&self->paths);
}
