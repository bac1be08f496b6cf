#include "store/default_folder.h"

#include "coverage/module.h"
#include "executor/target.h"
#include "store/folder_owner.h"
#include "store/workdir.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_CLAIM = 64 << 10, CLAIM_ATTEMPTS = 100 };

/* The folders that a program may get, from rank 0 on. */
static char *candidate(const struct folder_request *request, const char *program, unsigned rank)
{
    if (!rank)
        return workdir_path(request->parent, request->property);
    return text_format("%s/%s@%.200s%s%.0u", request->parent, request->property, file_name(program),
                       rank > 1 ? "-" : "", rank > 1 ? rank : 0);
}

/* A folder may bear an earlier name of the program. But one that a user has put aside, such as
 * PROPERTY.old or PROPERTY@PROGRAM.old, is no candidate. */
static bool is_candidate(const struct folder_request *request, const char *path,
                         const char *program)
{
    AUTO_FREE char *first = candidate(request, program, 0);
    AUTO_FREE char *stem = candidate(request, program, 1);
    if (!view_starts_with(view_of(path), stem))
        return view_starts_with(view_of(path), first) && strchr("@", path[strlen(first)]);
    const char *rest = path + strlen(stem);
    return !*rest || (*rest == '-' && view_to_number(view_of(rest + 1), 10, &(uint64_t){0}));
}

/* ---- Claims ---- */

/* What the folder records comes first. A claim lapses with its program. */
static struct folder_owner find_owner(const char *folder, struct view claim)
{
    struct folder_owner owner = folder_owner_read(folder);
    if (owner.program)
        return owner;
    owner = folder_owner_parse(claim);
    if (owner.program && !file_exists(owner.program))
        folder_owner_free(&owner);
    return owner;
}

static struct folder_owner read_owner(const char *folder)
{
    AUTO_FREE char *path = workdir_path(folder, WORKDIR_CLAIM);
    CLEANUP(text_free) struct text claim = {0};
    file_read(path, LARGEST_CLAIM, &claim, &(struct error){0});
    return find_owner(folder, text_view(&claim));
}

static bool is_free_for(const struct folder_owner *owner, const struct folder_owner *harness)
{
    return !owner->program || folder_owner_match(owner, harness) != OWNER_OTHER;
}

static char *parent_of(const struct default_folder *folder)
{
    return memory_copy(folder->path, (size_t)(file_name(folder->path) - folder->path));
}

/* Returns the file, locked, or -1. A harness that is ending may remove it or its folder meanwhile.
 */
static int lock_claim(struct default_folder *folder, const char *path)
{
    AUTO_FREE char *parent = parent_of(folder);
    for (int i = 0; i < CLAIM_ATTEMPTS; i++) {
        folder->has_new_parent |= mkdir(parent, 0777) == 0;
        folder->is_new |= mkdir(folder->path, 0777) == 0;
        int fd = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (fd < 0 && errno != ENOENT)
            break;
        if (fd < 0)
            continue;
        /* On a file system without locks, only the race is left open. */
        fcntl(fd, F_SETLKW, &(struct flock){.l_type = F_WRLCK, .l_whence = SEEK_SET});
        if (file_is_open_as(path, fd))
            return fd;
        close(fd);
    }
    return -1;
}

static bool write_claim(int fd, const struct folder_owner *harness)
{
    CLEANUP(text_free) struct text claim = {0};
    folder_owner_format(harness, &claim);
    return ftruncate(fd, 0) == 0 && pwrite(fd, claim.data, claim.size, 0) == (ssize_t)claim.size;
}

/* Returns false if another harness has come first. */
static bool claim(struct default_folder *folder, const struct folder_owner *harness)
{
    AUTO_FREE char *path = workdir_path(folder->path, WORKDIR_CLAIM);
    CLEANUP(text_free) struct text earlier = {0};
    int fd = lock_claim(folder, path);
    if (fd < 0)
        return true;
    file_read_fd(fd, LARGEST_CLAIM, &earlier);
    CLEANUP(folder_owner_free)
    struct folder_owner owner = find_owner(folder->path, text_view(&earlier));
    folder->has_claim = !owner.program && write_claim(fd, harness);
    if (!folder->has_claim && !earlier.size)
        unlink(path);
    close(fd);
    return is_free_for(&owner, harness);
}

void default_folder_release(struct default_folder *folder)
{
    if (folder->has_claim) {
        AUTO_FREE char *path = workdir_path(folder->path, WORKDIR_CLAIM);
        AUTO_FREE char *parent = parent_of(folder);
        unlink(path);
        if (folder->is_new)
            rmdir(folder->path);
        if (folder->has_new_parent)
            rmdir(parent);
    }
    free(folder->path);
}

/* ---- Choosing ---- */

/* NULL if the harness has none yet. It keeps its own even if an earlier candidate is free again. */
static char *find_own(const struct folder_request *request, const struct folder_owner *harness)
{
    CLEANUP(strings_free) struct strings folders = {0};
    file_list(request->parent, "", &folders, &(struct error){0});
    const char *best = NULL;
    enum owner_match best_match = OWNER_OTHER;
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = folders.items[i];
        if (!is_candidate(request, path, harness->program))
            continue;
        CLEANUP(folder_owner_free) struct folder_owner owner = read_owner(path);
        enum owner_match match = folder_owner_match(&owner, harness);
        if (match > best_match) {
            best = path;
            best_match = match;
        }
    }
    return best ? text_format("%s", best) : NULL;
}

static struct default_folder take_first_free(const struct folder_request *request,
                                             const struct folder_owner *harness)
{
    for (unsigned rank = 0;; rank++) {
        struct default_folder folder = {candidate(request, harness->program, rank)};
        CLEANUP(folder_owner_free) struct folder_owner owner = read_owner(folder.path);
        if (owner.program ? is_free_for(&owner, harness)
                          : !request->claims || claim(&folder, harness))
            return folder;
        free(folder.path);
    }
}

/* Two builds of one source, as with and without a sanitizer, share a folder. */
static bool is_of_namesake(const struct folder_request *request, const struct folder_owner *harness)
{
    AUTO_FREE char *first = candidate(request, harness->program, 0);
    CLEANUP(folder_owner_free) struct folder_owner owner = folder_owner_read(first);
    return owner.source && owner.program && file_exists(owner.program) &&
           owner.source != folder_owner_source_of(request->place) &&
           folder_owner_match(&owner, harness) == OWNER_OTHER;
}

struct default_folder default_folder_choose(const struct folder_request *request)
{
    const char *program = request->program;
    CLEANUP(folder_owner_free)
    struct folder_owner harness = {program ? text_format("%s", program) : file_this_program(),
                                   file_absolute("."), program ? 0 : module_build()};
    AUTO_FREE char *second = candidate(request, harness.program, 1);
    if (!request->has_namesake && strcmp(request->property, TARGET_PROPERTY_NAME) != 0 &&
        !file_exists(second) && !is_of_namesake(request, &harness))
        return (struct default_folder){candidate(request, harness.program, 0)};
    char *own = find_own(request, &harness);
    return own ? (struct default_folder){own} : take_first_free(request, &harness);
}
