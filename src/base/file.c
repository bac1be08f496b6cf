/* The part of file.h that reads: contents, paths and listings. */
#include "base/file.h"

#include "base/utf8.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <iconv.h>
#include <limits.h>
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

struct text file_read_head(const char *path)
{
    char block[4096];
    struct text head = {0};
    int fd = file_is_regular(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t size = fd < 0 ? 0 : read(fd, block, sizeof block);
    text_append(&head, block, (size_t)MAX(size, 0));
    if (fd >= 0)
        close(fd);
    return head;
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

time_t file_time(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtime : 0;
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

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

static bool leads_to(const char *path, const struct stat *file)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_dev == file->st_dev &&
           status.st_ino == file->st_ino;
}

bool file_is_same(const char *path, const char *other)
{
    struct stat status;
    return stat(other, &status) == 0 && leads_to(path, &status);
}

bool file_is_open_as(const char *path, int fd)
{
    struct stat status;
    return fstat(fd, &status) == 0 && leads_to(path, &status);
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

/* Once the program has been built again, the kernel adds a remark to its path. */
char *file_this_program(void)
{
    static const char link[] = "/proc/self/exe";
    static const char remark[] = " (deleted)";
    char path[PATH_MAX] = {0};
    if (readlink(link, path, sizeof path - 1) <= 0)
        return text_format("%s", link);
    if (view_ends_with(view_of(path), remark) && !file_is_same(path, link))
        path[strlen(path) - strlen(remark)] = '\0';
    return text_format("%s", path);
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

bool file_ends_in(const char *path, const char *relative)
{
    for (const char *dots; (dots = strstr(relative, "./"));)
        relative = dots + strlen("./");
    const char *end = path + strlen(path) - MIN(strlen(path), strlen(relative));
    return strcmp(end, relative) == 0 && (end == path || end[-1] == '/');
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

bool file_list_names(const char *folder, struct strings *names, struct error *error)
{
    AUTO_FREE struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0)
        return errno == ENOENT || cannot(error, "list", folder);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            strings_add(names, text_format("%s", name));
        free(entries[i]);
    }
    return true;
}

bool file_list(const char *folder, const char *suffix, struct strings *paths, struct error *error)
{
    CLEANUP(strings_free) struct strings names = {0};
    bool done = file_list_names(folder, &names, error);
    for (size_t i = 0; i < names.count; i++)
        if (names.items[i][0] != '.' && view_ends_with(view_of(names.items[i]), suffix))
            strings_add(paths, text_format("%s/%s", folder, names.items[i]));
    return done;
}

/* What version control, editors, file managers and bediv itself leave among a user's files. */
static bool is_housekeeping(const char *name)
{
    static const char *const patterns[] = {".git*", ".hg*", ".keep", ".lock",    ".DS_Store",
                                           "._*",   ".#*",  ".nfs*", ".*.draft", ".*.sw?"};
    for (size_t i = 0; i < LENGTH(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

/* The folders that are being listed, with their links resolved, from the innermost out. */
struct open_folder {
    const char *path;
    const struct open_folder *outer;
};

/* A link to a folder that holds an open one leads round in a circle. */
static bool holds_any(const char *folder, const struct open_folder *open)
{
    AUTO_FREE char *prefix = text_format("%s/", folder[1] ? folder : "");
    for (; open; open = open->outer)
        if (strcmp(open->path, folder) == 0 || view_starts_with(view_of(open->path), prefix))
            return true;
    return false;
}

/* A broken link is listed, so that whoever reads it says what is wrong. */
static bool add_tree(const char *path, const struct open_folder *outer, struct strings *paths,
                     struct error *error)
{
    struct stat status = {0};
    bool exists = stat(path, &status) == 0;
    if (!exists && !outer)
        return cannot(error, "read", path);
    if (!S_ISDIR(status.st_mode)) {
        if (!outer || S_ISREG(status.st_mode) || (!exists && file_is_link(path)))
            strings_add(paths, text_format("%s", path));
        return true;
    }
    AUTO_FREE char *real = realpath(path, NULL);
    if (outer && (!real || *file_name(path) == '.' || holds_any(real, outer)))
        return true;
    CLEANUP(strings_free) struct strings names = {0};
    bool done = file_list_names(path, &names, error);
    for (size_t i = 0; done && i < names.count; i++) {
        AUTO_FREE char *entry = text_format("%s/%s", path, names.items[i]);
        done = is_housekeeping(names.items[i]) ||
               add_tree(entry, &(struct open_folder){real ? real : path, outer}, paths, error);
    }
    return done;
}

bool file_list_tree(const char *path, struct strings *paths, struct error *error)
{
    return add_tree(path, NULL, paths, error);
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
