#include "program/scratch.h"

#include "base/units.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { MOST_ITEMS = 1000, MOST_BYTES = 256 << 20, FOLDER_MODE = S_IFDIR | 0755 };

#define LONG_AGO 1000000000 /* in seconds */
#define LEVEL "/run"

/* ---- The plan ---- */

static bool has_item(const struct scratch_plan *plan, const char *path)
{
    for (size_t i = 0; i < plan->count; i++)
        if (strcmp(plan->items[i].path, path) == 0)
            return true;
    return false;
}

static void add_folder(struct scratch_plan *plan, const char *path)
{
    if (!has_item(plan, path))
        APPEND(plan->items, plan->count,
               (struct scratch_item){text_format("%s", path), FOLDER_MODE});
}

/* Links are followed, so that no run can write through one. */
static bool add_tree(struct scratch_plan *plan, const char *source, const char *path,
                     struct error *error)
{
    struct stat status;
    if (plan->count > MOST_ITEMS)
        return error_set(error, "it has more than %d files and folders", MOST_ITEMS);
    if (stat(source, &status) != 0 || (S_ISREG(status.st_mode) && has_item(plan, path)))
        return true;
    if (S_ISREG(status.st_mode)) {
        if ((plan->bytes += (size_t)status.st_size) > MOST_BYTES)
            return error_set(error, "that is more than %s", units_size(MOST_BYTES).text);
        APPEND(plan->items, plan->count,
               (struct scratch_item){text_format("%s", path), S_IFREG | (status.st_mode & 0777)});
        return file_read(source, MOST_BYTES, &plan->items[plan->count - 1].contents, error);
    }
    if (!S_ISDIR(status.st_mode))
        return error_set(error, "%s is neither a file nor a folder", source);
    CLEANUP(strings_free) struct strings names = {0};
    add_folder(plan, path);
    bool done = file_list_names(source, &names, error);
    for (size_t i = 0; done && i < names.count; i++) {
        AUTO_FREE char *from = text_format("%s/%s", source, names.items[i]);
        AUTO_FREE char *to = text_format("%s/%s", path, names.items[i]);
        done = add_tree(plan, from, to, error);
    }
    return done;
}

/* Adds the folders on the way to a relative path, and then whatever is there. */
static bool add_path(struct scratch_plan *plan, const char *source, struct error *error)
{
    CLEANUP(text_free) struct text path = {0};
    AUTO_FREE char *names = text_format("%s", source);
    text_puts(&path, plan->working_folder);
    for (char *rest = names, *name; (name = strsep(&rest, "/"));) {
        if (!*name || strcmp(name, ".") == 0)
            continue;
        add_folder(plan, path.data);
        if (strcmp(name, "..") == 0)
            path.data[path.size = (size_t)(strrchr(path.data, '/') - path.data)] = '\0';
        else
            text_printf(&path, "/%s", name);
    }
    return add_tree(plan, source, path.data, error) ||
           error_set(error,
                     "each run gets a copy of %s, but %s. If the program only reads it, give its "
                     "absolute path.",
                     source, error->message);
}

/* An output may be new, in a folder that is not. Such a word as . is rather no path, as for jq. */
static bool may_be_path(const char *word)
{
    AUTO_FREE char *folder = file_beside(word, ".");
    return *word != '/' && word[strspn(word, "./")] && !strstr(word, "@@") &&
           (file_exists(word) || (strchr(word, '/') && file_is_folder(folder)));
}

/* A path may be a whole argument, or the value in --name=PATH or -IPATH. */
static void list_paths(const struct strings *arguments, struct strings *paths)
{
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->items[i];
        const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : "";
        const char *joined = word[0] == '-' && word[1] && word[1] != '-' ? word + 2 : "";
        const char *path = may_be_path(word) ? word : may_be_path(value) ? value : joined;
        if (may_be_path(path))
            strings_add(paths, text_format("%s", path));
    }
}

static size_t count_steps_up(const char *path)
{
    size_t count = 0;
    for (; (path = strstr(path, "..")); path += 2)
        count++;
    return count;
}

bool scratch_plan(struct scratch_plan *plan, const struct strings *arguments,
                  const struct strings *copies, struct error *error)
{
    CLEANUP(strings_free) struct strings paths = {0};
    strings_add_all(&paths, copies);
    list_paths(arguments, &paths);
    size_t depth = 0;
    for (size_t i = 0; i < paths.count; i++)
        depth = MAX(depth, count_steps_up(paths.items[i]));
    struct text folder = {0};
    *plan = (struct scratch_plan){0};
    add_folder(plan, "");
    for (size_t i = 0; i <= depth; i++) {
        text_puts(&folder, LEVEL);
        add_folder(plan, folder.data);
    }
    plan->working_folder = folder.data;
    bool done = true;
    for (size_t i = 0; done && i < paths.count; i++)
        done = add_path(plan, paths.items[i], error);
    return done;
}

/* ---- Removing ---- */

static bool remove_at(int parent, const char *name)
{
    if (unlinkat(parent, name, 0) == 0 || errno == ENOENT ||
        unlinkat(parent, name, AT_REMOVEDIR) == 0)
        return true;
    struct stat status;
    if (fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISDIR(status.st_mode))
        return false;
    fchmodat(parent, name, S_IRWXU, 0);
    DIR *folder = fdopendir(openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            remove_at(dirfd(folder), entry->d_name);
    if (folder)
        closedir(folder);
    return unlinkat(parent, name, AT_REMOVEDIR) == 0;
}

bool scratch_remove(const char *path)
{
    return remove_at(AT_FDCWD, path);
}

/* ---- Restoring ---- */

struct scratch scratch_at(const struct scratch_plan *plan, const char *root, const char *input_name)
{
    struct scratch scratch = {plan, text_format("%s", root), .input_fd = -1};
    scratch.input = input_name ? text_format("%s/%s", root, input_name) : NULL;
    for (size_t i = 0; i < plan->count; i++)
        strings_add(&scratch.paths, text_format("%s%s", root, plan->items[i].path));
    return scratch;
}

void scratch_free(struct scratch *scratch)
{
    if (scratch->input_fd >= 0)
        close(scratch->input_fd);
    strings_free(&scratch->paths);
    free(scratch->root);
    free(scratch->input);
}

static bool remove_strangers(const struct scratch *self, const char *folder)
{
    CLEANUP(strings_free) struct strings names = {0};
    bool done = file_list_names(folder, &names, &(struct error){0});
    for (size_t i = 0; i < names.count; i++) {
        AUTO_FREE char *path = text_format("%s/%s", folder, names.items[i]);
        if (!strings_have(&self->paths, path) && !(self->input && strcmp(path, self->input) == 0))
            done &= scratch_remove(path);
    }
    return done;
}

static int create(const char *path, mode_t mode)
{
    return scratch_remove(path) ? open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode) : -1;
}

static bool write_copy(const char *path, const struct scratch_item *item)
{
    int fd = create(path, item->mode & 0777);
    bool is_written = fd >= 0 && file_write_fd(fd, item->contents.data, item->contents.size);
    return fd >= 0 && close(fd) == 0 && is_written;
}

/* A parent is mended before its entries, so no path leads through a link that a run has made. */
static bool restore(const struct scratch *self, size_t index)
{
    const struct scratch_item *item = &self->plan->items[index];
    const char *path = self->paths.items[index];
    struct stat status = {0};
    if (lstat(path, &status) == 0 && status.st_mode == item->mode && status.st_mtime == LONG_AGO &&
        (S_ISDIR(item->mode) || (size_t)status.st_size == item->contents.size))
        return true;
    bool exists = S_ISDIR(item->mode)
                      ? S_ISDIR(status.st_mode) || (scratch_remove(path) && mkdir(path, 0700) == 0)
                      : write_copy(path, item);
    return exists && chmod(path, item->mode & 0777) == 0 &&
           (!S_ISDIR(item->mode) || remove_strangers(self, path)) &&
           utimensat(AT_FDCWD, path, (const struct timespec[]){{LONG_AGO}, {LONG_AGO}}, 0) == 0;
}

static bool write_input(struct scratch *self, struct view input)
{
    enum { MODE = S_IFREG | 0600 };
    struct stat status = {0};
    if (self->input_fd < 0 || lstat(self->input, &status) != 0 ||
        status.st_ino != self->input_inode || status.st_mode != MODE) {
        if (self->input_fd >= 0)
            close(self->input_fd);
        self->input_fd = create(self->input, MODE & 0777);
        if (fstat(self->input_fd, &status) != 0)
            return false;
        self->input_inode = status.st_ino;
    }
    return pwrite(self->input_fd, input.data, input.size, 0) == (ssize_t)input.size &&
           ((size_t)status.st_size <= input.size ||
            ftruncate(self->input_fd, (off_t)input.size) == 0);
}

/* To mend an entry changes its folder's date, which only costs the next run a look inside. */
bool scratch_reset(struct scratch *self, struct view input, struct error *error)
{
    for (size_t i = 0; i < self->paths.count; i++)
        if (!restore(self, i))
            return error_set(error, "cannot prepare %s for a run: %s. TMPDIR names another place.",
                             self->paths.items[i], strerror(errno));
    return !self->input || write_input(self, input) ||
           error_set(error, "cannot write %s: %s. TMPDIR names another place.", self->input,
                     strerror(errno));
}

bool scratch_input_is_spoilt(const struct scratch *self, struct view input)
{
    CLEANUP(text_free) struct text now = {0};
    return self->input &&
           !(file_is_regular(self->input) &&
             file_read(self->input, input.size, &now, &(struct error){0}) &&
             now.size == input.size && memcmp(text_view(&now).data, input.data, now.size) == 0);
}
