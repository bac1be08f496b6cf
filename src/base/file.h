/* Reads, writes and lists whole files and folders. Each error names the path and the system's
 * reason. */
#ifndef BEDIV_BASE_FILE_H
#define BEDIV_BASE_FILE_H

#include "base/error.h"
#include "base/strings.h"
#include "base/view.h"

#include <time.h>

/* Appends a file's contents, and refuses one of more than `limit` bytes. */
bool file_read(const char *path, size_t limit, struct text *contents, struct error *error);
bool file_read_fd(int fd, size_t limit, struct text *contents);

/* As file_read into an empty text, for a file that a person may have saved from an editor or a
 * spreadsheet. The result has no byte-order mark, and is converted to UTF-8 if the mark says
 * UTF-16. A file without a mark is taken as it is. */
bool file_read_text(const char *path, size_t limit, struct text *contents, struct error *error);

/* The first few lines of a regular file. Of anything else, an empty text. */
struct text file_read_head(const char *path);

/* Replaces a file in one step: a reader, or a crash, sees the old contents or the new. The file
 * keeps its mode, and a link to it stays a link. A pipe, a device or an open file such as
 * /dev/stdout cannot be replaced, so the contents are added to it. */
bool file_write(const char *path, const void *data, size_t size, struct error *error);

/* The same, and the new contents then outlast a power cut. */
bool file_write_synced(const char *path, const void *data, size_t size, struct error *error);

/* The same in pieces. A draft is a hidden temporary file, .NAME.PID.draft: write to its stream, and
 * finishing renames it. */
struct draft {
    const char *path;
    char *target;    /* where the links from `path` end */
    char *temporary; /* NULL if the stream goes straight to the target */
    FILE *stream;
    bool is_synced;
};

bool file_start_draft(struct draft *draft, const char *path, struct error *error);
bool file_finish_draft(struct draft *draft, struct error *error);

/* NAME, if a folder's entry is named as a draft is. Otherwise empty. */
struct view file_drafted_name(const char *name);

/* Replaces `to` in one step. */
bool file_copy(const char *from, const char *to, struct error *error);

/* Does nothing if `from` is missing. */
bool file_move(const char *from, const char *to, struct error *error);

/* Adds to a file's end, wholly or not at all. */
bool file_append(const char *path, const void *data, size_t size, struct error *error);
bool file_write_fd(int fd, const void *data, size_t size);

bool file_exists(const char *path);
bool file_exists_in(const char *folder, const char *name);
bool file_is_folder(const char *path);
bool file_is_regular(const char *path);
bool file_is_link(const char *path);

/* Whether a path leads to the same file as another path, or as a descriptor. */
bool file_is_same(const char *path, const char *other);
bool file_is_open_as(const char *path, int fd);

/* Both are 0 if it is missing. The time is when it was last written. */
size_t file_size(const char *path);
time_t file_time(const char *path);

/* Makes a folder and the folders above it. */
bool file_make_folder(const char *path, struct error *error);

/* The same, and a new folder then outlasts a power cut, as do those above it. */
bool file_make_folder_synced(const char *path, struct error *error);

/* These return strings on the heap. */
char *file_absolute(const char *path);
char *file_beside(const char *path, const char *name);
char *file_this_program(void);

/* FOLDER/PREFIX N SUFFIX for the first N from 1 that is not taken. `taken` gets N - 1. */
char *file_first_unused(const char *folder, const char *prefix, const char *suffix,
                        unsigned *taken);

const char *file_name(const char *path);

/* Whether `relative`, from some folder or other, may be that path. */
bool file_ends_in(const char *path, const char *relative);

/* Adds a folder's entries whose names end in `suffix`, in order of their names, without hidden
 * ones. A missing folder is empty. */
bool file_list(const char *folder, const char *suffix, struct strings *paths, struct error *error);

/* The same for the bare names of all its entries, hidden or not. */
bool file_list_names(const char *folder, struct strings *names, struct error *error);

/* Adds a file, or the files in a folder and below it, but for hidden folders and such files as
 * .gitkeep. It must exist. */
bool file_list_tree(const char *path, struct strings *paths, struct error *error);

/* The smallest file first, and equals in order of their names. */
void file_sort_by_size(struct strings *paths);

#endif
