/* The part of file.h that writes: files, drafts and folders. */
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#define DRAFT_SUFFIX ".draft"

enum {
    MOST_LINKS = 40,          /* in a chain, as for the kernel */
    LONGEST_DRAFT_NAME = 230, /* of the file's own, so that the draft's fits in NAME_MAX */
    READER_POLL_MS = 10,
    FOLDER_ATTEMPTS = 4,
};

static bool cannot_write(struct error *error, const char *path)
{
    return error_set(error, "cannot write %s: %s", path, strerror(errno));
}

bool file_write_fd(int fd, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(fd, (const char *)data + done, size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(written, 0);
    }
    return true;
}

/* ---- Syncing ---- */

/* It is no error that a device or a file system has no way to sync. */
static bool sync_fd(int fd)
{
    return fsync(fd) == 0 || errno == EINVAL || errno == ENOTSUP || errno == EROFS;
}

/* Nor is it one that a folder may not be listed. */
static bool sync_folder(const char *path)
{
    int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0)
        return errno == EACCES;
    bool done = sync_fd(fd);
    close(fd);
    return done;
}

/* ---- Where a path leads ---- */

/* Such a link, as /dev/stdout leads to, stands for a file that some process has open. */
static bool is_in_proc(const char *link)
{
    AUTO_FREE char *folder = file_beside(link, ".");
    struct statfs system;
    return statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

/* The end of a chain of links, which need not exist. The result is itself a link only in /proc. */
static char *follow_links(const char *path)
{
    char *end = text_format("%s", path);
    for (int i = 0; i < MOST_LINKS; i++) {
        char content[PATH_MAX];
        ssize_t size = readlink(end, content, sizeof content - 1);
        if (size < 0 || is_in_proc(end))
            break;
        content[size] = '\0';
        char *next = *content == '/' ? text_format("%s", content) : file_beside(end, content);
        free(end);
        end = next;
    }
    return end;
}

/* Waits for a pipe's reader, as the shell does. A blocking open would be restarted after Ctrl-C. */
static int open_to_append(const char *path, bool is_pipe)
{
    int fd = -1;
    while ((fd = open(path, O_WRONLY | O_APPEND | O_NONBLOCK | O_NOCTTY | O_CLOEXEC)) < 0 &&
           errno == ENXIO && is_pipe && poll(NULL, 0, READER_POLL_MS) == 0)
        continue;
    if (fd >= 0)
        fcntl(fd, F_SETFL, O_APPEND);
    return fd;
}

/* A descriptor of this process is shared and not opened again, so that the output comes after what
 * was printed before, and what is printed later comes after it. */
static int open_in_place(const char *path, bool is_pipe)
{
    uint64_t fd = 0;
    if (!view_to_number(view_of(file_name(path)), 10, &fd) || fd > INT_MAX ||
        !file_is_open_as(path, (int)fd))
        return open_to_append(path, is_pipe);
    fflush(stdout);
    return fcntl((int)fd, F_DUPFD_CLOEXEC, 0);
}

/* ---- Drafts ---- */

/* Only root can give a file away, and some file systems have no modes, so this does what it can. */
static void copy_permissions(int fd, const struct stat *old)
{
    bool has_group =
        fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, (uid_t)-1, old->st_gid) == 0;
    fchmod(fd, old->st_mode & (has_group ? ALLPERMS : ACCESSPERMS));
}

/* `old` is the file that it will replace, or NULL. */
static int open_temporary(struct draft *draft, const struct stat *old)
{
    const char *name = file_name(draft->target);
    draft->temporary = text_format("%.*s.%.*s.%d" DRAFT_SUFFIX, (int)(name - draft->target),
                                   draft->target, LONGEST_DRAFT_NAME, name, (int)getpid());
    int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
    int fd = open(draft->temporary, flags, old ? 0600 : 0666);
    /* A process that had the same ID was killed. */
    if (fd < 0 && errno == EEXIST && unlink(draft->temporary) == 0)
        fd = open(draft->temporary, flags, old ? 0600 : 0666);
    if (fd >= 0 && old)
        copy_permissions(fd, old);
    return fd;
}

/* The kernel goes along the path first, as it refuses a loop and a link that is not to be trusted.
 */
static int open_draft(struct draft *draft)
{
    struct stat status;
    bool exists = stat(draft->path, &status) == 0;
    if (!exists && errno != ENOENT)
        return -1;
    draft->target = follow_links(draft->path);
    if (exists && (!S_ISREG(status.st_mode) || file_is_link(draft->target)))
        return open_in_place(draft->target, S_ISFIFO(status.st_mode));
    return open_temporary(draft, exists ? &status : NULL);
}

static bool end_draft(struct draft *draft, bool is_done)
{
    if (!is_done && draft->temporary)
        unlink(draft->temporary);
    free(draft->temporary);
    free(draft->target);
    return is_done;
}

bool file_start_draft(struct draft *draft, const char *path, struct error *error)
{
    *draft = (struct draft){.path = path};
    int fd = open_draft(draft);
    draft->stream = fd < 0 ? NULL : fdopen(fd, "w");
    if (draft->stream)
        return true;
    cannot_write(error, path);
    if (fd >= 0)
        close(fd);
    return end_draft(draft, false);
}

static bool put_in_place(const struct draft *draft)
{
    if (!draft->temporary)
        return true;
    AUTO_FREE char *folder = file_beside(draft->target, ".");
    return rename(draft->temporary, draft->target) == 0 &&
           (!draft->is_synced || sync_folder(folder));
}

bool file_finish_draft(struct draft *draft, struct error *error)
{
    bool written = (fflush(draft->stream) == 0 && !ferror(draft->stream) &&
                    (!draft->is_synced || sync_fd(fileno(draft->stream)))) ||
                   cannot_write(error, draft->path);
    bool closed = fclose(draft->stream) == 0;
    return end_draft(
        draft, written && ((closed && put_in_place(draft)) || cannot_write(error, draft->path)));
}

struct view file_drafted_name(const char *name)
{
    if (*name != '.' || !view_ends_with(view_of(name + 1), DRAFT_SUFFIX))
        return view_of("");
    const char *end = name + strlen(name) - strlen(DRAFT_SUFFIX);
    const char *dot = memrchr(name + 1, '.', (size_t)(end - name - 1));
    bool has_pid =
        dot && view_to_number((struct view){dot + 1, (size_t)(end - dot - 1)}, 10, &(uint64_t){0});
    return has_pid ? (struct view){name + 1, (size_t)(dot - name - 1)} : view_of("");
}

/* ---- Whole files ---- */

static bool write_whole(const char *path, struct view contents, bool is_synced, struct error *error)
{
    struct draft draft;
    if (!file_start_draft(&draft, path, error))
        return false;
    draft.is_synced = is_synced;
    if (contents.size)
        fwrite(contents.data, 1, contents.size, draft.stream);
    return file_finish_draft(&draft, error);
}

bool file_write(const char *path, const void *data, size_t size, struct error *error)
{
    return write_whole(path, (struct view){data, size}, false, error);
}

bool file_write_synced(const char *path, const void *data, size_t size, struct error *error)
{
    return write_whole(path, (struct view){data, size}, true, error);
}

bool file_copy(const char *from, const char *to, struct error *error)
{
    CLEANUP(text_free) struct text contents = {0};
    return file_read(from, INT32_MAX, &contents, error) &&
           file_write(to, contents.data, contents.size, error);
}

bool file_move(const char *from, const char *to, struct error *error)
{
    return !file_exists(from) || rename(from, to) == 0 ||
           error_set(error, "cannot move %s to %s: %s", from, to, strerror(errno));
}

bool file_append(const char *path, const void *data, size_t size, struct error *error)
{
    AUTO_FREE char *target = follow_links(path);
    struct stat status;
    int fd = stat(path, &status) == 0 ? open_in_place(target, S_ISFIFO(status.st_mode))
                                      : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0)
        return cannot_write(error, path);
    off_t before = lseek(fd, 0, SEEK_END);
    bool done = file_write_fd(fd, data, size) || cannot_write(error, path);
    if (!done && ftruncate(fd, before) != 0)
        error_set(error, "%s; its last line is incomplete", error->message);
    return (close(fd) == 0 || cannot_write(error, path)) && done;
}

/* ---- Folders ---- */

static bool make_each_folder(const char *path)
{
    size_t size = strlen(path);
    AUTO_FREE char *prefix = memory_copy(path, size);
    bool done = true;
    for (size_t i = 1; done && i <= size; i++) {
        if (path[i] != '/' && path[i] != '\0')
            continue;
        prefix[i] = '\0';
        done = mkdir(prefix, 0777) == 0 || errno == EEXIST;
        prefix[i] = path[i];
    }
    return done;
}

/* Another process may remove an empty folder on the way, just after this one has seen it. */
bool file_make_folder(const char *path, struct error *error)
{
    bool done = false;
    for (int i = 0; i < FOLDER_ATTEMPTS; i++)
        if ((done = make_each_folder(path)) && file_is_folder(path))
            return true;
    return error_set(error, "cannot make the folder %s: %s", path,
                     done ? "a file has that name" : strerror(errno));
}

/* Any folder in the path may be as new as this process, which did not sync it when it made it. */
static bool sync_parents(const char *path)
{
    AUTO_FREE char *parent = text_format("%s%s", *path == '/' ? "" : "./", path);
    bool done = true;
    for (char *slash; done && (slash = strrchr(parent, '/')); *slash = '\0') {
        slash[1] = '\0';
        done = sync_folder(parent);
    }
    return done;
}

bool file_make_folder_synced(const char *path, struct error *error)
{
    return file_is_folder(path) ||
           (file_make_folder(path, error) &&
            (sync_parents(path) ||
             error_set(error, "cannot sync the folder %s: %s", path, strerror(errno))));
}
