#include "base/file.h"

#include "base/utf8.h"
#include "base/view.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot(struct error *error, const char *verb, const char *path)
{
    return error_set(error, "cannot %s %s: %s", verb, path, strerror(errno));
}

bool file_read_fd(int fd, size_t limit, struct text *contents)
{
    char block[16384];
    text_puts(contents, "");
    for (size_t total = 0; total <= limit;) {
        ssize_t size = read(fd, block, sizeof block);
        if (size < 0 && errno == EINTR)
            continue;
        if (size <= 0)
            return size == 0;
        text_append(contents, block, (size_t)size);
        total += (size_t)size;
    }
    errno = EFBIG;
    return false;
}

bool file_read(const char *path, size_t limit, struct text *contents, struct error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return cannot(error, "read", path);
    bool done = file_read_fd(fd, limit, contents);
    if (!done && errno == EFBIG)
        error_set(error, "%s is larger than the limit of %zu MiB", path, limit >> 20);
    else if (!done)
        cannot(error, "read", path);
    close(fd);
    return done;
}

static bool convert_utf16(const char *path, struct text *contents, struct error *error)
{
    /* Told no byte order, iconv takes it from the mark, and drops the mark. */
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return cannot(error, "convert the UTF-16 of", path);
    size_t capacity = 2 * contents->size; /* Two bytes become at most three. */
    struct text utf8 = {memory_resize(NULL, capacity, 1), 0, capacity};
    char *in = contents->data;
    char *out = utf8.data;
    size_t left = contents->size;
    bool done = iconv(converter, &in, &left, &out, &capacity) != (size_t)-1 ||
                error_set(error, "%s is not valid UTF-16: %s at byte %zu; save it again as UTF-8",
                          path, errno == EINVAL ? "a character is cut short" : "a lone surrogate",
                          contents->size - left);
    iconv_close(converter);
    *out = '\0';
    utf8.size = (size_t)(out - utf8.data);
    text_free(contents);
    *contents = utf8;
    return done;
}

bool file_read_text(const char *path, size_t limit, struct text *contents, struct error *error)
{
    if (!file_read(path, limit, contents, error))
        return false;
    struct view bytes = {contents->data, contents->size};
    if (view_starts_with(bytes, "\xff\xfe") || view_starts_with(bytes, "\xfe\xff"))
        return convert_utf16(path, contents, error);
    if (view_starts_with(bytes, UTF8_BYTE_ORDER_MARK)) {
        contents->size -= strlen(UTF8_BYTE_ORDER_MARK);
        memmove(contents->data, bytes.data + strlen(UTF8_BYTE_ORDER_MARK), contents->size + 1);
    }
    return true;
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

#define DRAFT_SUFFIX ".draft"

bool file_start_draft(struct draft *draft, const char *path, struct error *error)
{
    const char *name = file_name(path);
    draft->path = path;
    draft->temporary =
        text_format("%.*s.%s.%d" DRAFT_SUFFIX, (int)(name - path), path, name, (int)getpid());
    draft->stream = fopen(draft->temporary, "we");
    if (draft->stream)
        return true;
    cannot(error, "write", path);
    free(draft->temporary);
    return false;
}

bool file_finish_draft(struct draft *draft, struct error *error)
{
    bool written = fflush(draft->stream) == 0 && !ferror(draft->stream);
    if (!written)
        cannot(error, "write", draft->path);
    bool closed = fclose(draft->stream) == 0;
    bool done = written && ((closed && rename(draft->temporary, draft->path) == 0) ||
                            cannot(error, "write", draft->path));
    if (!done)
        unlink(draft->temporary);
    free(draft->temporary);
    return done;
}

bool file_write(const char *path, const void *data, size_t size, struct error *error)
{
    struct draft draft;
    if (!file_start_draft(&draft, path, error))
        return false;
    if (size)
        fwrite(data, 1, size, draft.stream);
    return file_finish_draft(&draft, error);
}

void file_remove_drafts(const char *folder)
{
    DIR *entries = opendir(folder);
    if (!entries)
        return;
    for (const struct dirent *entry; (entry = readdir(entries));)
        if (entry->d_name[0] == '.' && view_ends_with(view_of(entry->d_name), DRAFT_SUFFIX))
            unlinkat(dirfd(entries), entry->d_name, 0);
    closedir(entries);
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
    int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (fd < 0)
        return cannot(error, "write", path);
    off_t before = lseek(fd, 0, SEEK_END);
    bool done = file_write_fd(fd, data, size) || cannot(error, "write", path);
    if (!done && ftruncate(fd, before) != 0)
        error_set(error, "%s; its last line is incomplete", error->message);
    return (close(fd) == 0 || cannot(error, "write", path)) && done;
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_exists_in(const char *folder, const char *name)
{
    AUTO_FREE char *path = text_format("%s/%s", folder, name);
    return file_exists(path);
}

size_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_make_folder(const char *path, struct error *error)
{
    size_t size = strlen(path);
    AUTO_FREE char *prefix = memory_copy(path, size);
    bool done = true;
    for (size_t i = 1; done && i <= size; i++) {
        if (path[i] != '/' && path[i] != '\0')
            continue;
        prefix[i] = '\0';
        done =
            mkdir(prefix, 0777) == 0 || errno == EEXIST || cannot(error, "make the folder", path);
        prefix[i] = path[i];
    }
    if (done && !file_is_folder(path))
        return error_set(error, "cannot make the folder %s: a file has that name", path);
    return done;
}

char *file_absolute(const char *path)
{
    char *absolute = realpath(path, NULL);
    if (absolute)
        return absolute;
    AUTO_FREE char *here = path[0] == '/' ? NULL : realpath(".", NULL);
    return text_format("%s%s%s", here ? here : "", here ? "/" : "", path);
}

char *file_beside(const char *path, const char *name)
{
    return text_format("%.*s%s", (int)(file_name(path) - path), path, name);
}

char *file_this_program(void)
{
    return file_absolute("/proc/self/exe");
}

char *file_first_unused(const char *folder, const char *prefix, const char *suffix, unsigned *taken)
{
    for (*taken = 0;; ++*taken) {
        char *path = text_format("%s/%s%u%s", folder, prefix, *taken + 1, suffix);
        if (!file_exists(path))
            return path;
        free(path);
    }
}

const char *file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool file_list(const char *folder, const char *suffix, struct strings *paths, struct error *error)
{
    AUTO_FREE struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0)
        return errno == ENOENT || cannot(error, "list", folder);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (name[0] != '.' && view_ends_with(view_of(name), suffix))
            strings_add(paths, text_format("%s/%s", folder, name));
        free(entries[i]);
    }
    return true;
}

/* A link to a folder could lead round in a circle, so only the first is followed. */
static bool add_tree(const char *path, bool is_top, struct strings *paths, struct error *error)
{
    struct stat status;
    struct stat link;
    if (stat(path, &status) != 0)
        return !is_top || cannot(error, "read", path);
    if (S_ISREG(status.st_mode) || (is_top && !S_ISDIR(status.st_mode)))
        strings_add(paths, text_format("%s", path));
    if (!S_ISDIR(status.st_mode) || (!is_top && lstat(path, &link) == 0 && S_ISLNK(link.st_mode)))
        return true;
    CLEANUP(strings_free) struct strings entries = {0};
    bool done = file_list(path, "", &entries, error);
    for (size_t i = 0; done && i < entries.count; i++)
        done = add_tree(entries.items[i], false, paths, error);
    return done;
}

bool file_list_tree(const char *path, struct strings *paths, struct error *error)
{
    return add_tree(path, true, paths, error);
}

struct sized_path {
    size_t size;
    char *path;
};

static int by_size(const void *a, const void *b)
{
    const struct sized_path *x = a;
    const struct sized_path *y = b;
    return x->size != y->size ? COMPARE(x->size, y->size) : strcmp(x->path, y->path);
}

void file_sort_by_size(struct strings *paths)
{
    AUTO_FREE struct sized_path *files = memory_zeroed(paths->count, sizeof *files);
    for (size_t i = 0; i < paths->count; i++)
        files[i] = (struct sized_path){file_size(paths->items[i]), paths->items[i]};
    qsort(files, paths->count, sizeof *files, by_size);
    for (size_t i = 0; i < paths->count; i++)
        paths->items[i] = files[i].path;
}
