/* A campaign's folder: the names of what it holds, and the lock that keeps it to one campaign at a
 * time. docs/formats.md describes each file, and triage/findings.h names a finding's. */
#ifndef BEDIV_STORE_WORKDIR_H
#define BEDIV_STORE_WORKDIR_H

#include "base/file.h"
#include "store/out_folder.h"

#define WORKDIR_DEFAULT_PARENT "bediv-out"

#define WORKDIR_STATS "stats.json"
#define WORKDIR_TIMELINE "timeline.csv"
#define WORKDIR_BRANCHES "branches.csv"
#define WORKDIR_COUNTS "census"
#define WORKDIR_HISTORY "history.json"
#define WORKDIR_DETAILS "details.json"
#define WORKDIR_DIGEST "digest"
#define WORKDIR_REPORT "report.html"
#define WORKDIR_CORPUS "corpus"
#define WORKDIR_SPARE "spare"
#define WORKDIR_FAILURES "failures"
#define WORKDIR_EARLIER "earlier"
#define WORKDIR_LOGS "logs"
#define WORKDIR_LOCK ".lock"
#define WORKDIR_CLAIM ".harness" /* see store/default_folder.h */

extern const struct out_layout workdir_layout;

bool workdir_uses_name(const char *name);

/* FOLDER/NAME and FOLDER/SUBFOLDER/NAME.case, on the heap. */
char *workdir_path(const char *folder, const char *name);
char *workdir_case_path(const char *folder, const char *subfolder, uint64_t name);

/* Adds the paths of the corpus's cases, or of the findings' folders. */
bool workdir_list_corpus(const char *folder, struct strings *cases, struct error *error);
bool workdir_list_failures(const char *folder, struct strings *folders, struct error *error);

/* Replaces a file in one step, and frees the text. */
bool workdir_write(const char *folder, const char *name, struct text *text, struct error *error);

/* Moves the figures and the trace counts to earlier/N/, and returns that path. NULL after an error.
 */
char *workdir_set_figures_aside(const char *folder, struct error *error);

/* How often that has been done. */
unsigned workdir_count_earlier(const char *folder);

/* Removes those files from earlier/N/, and the folder if it has no others. */
void workdir_remove_earlier(const char *folder, uint64_t number);

/* ---- The lock ---- */

struct workdir {
    const char *path;
    int lock; /* negative while it is not held */
};

/* Makes the folder if need be, and refuses one that is in use. */
bool workdir_hold(struct workdir *workdir, const char *path, struct error *error);

/* The same for a command's --out, which is first checked for other files. */
bool workdir_hold_out(struct workdir *workdir, const char *path, const struct out_layout *layout,
                      struct error *error);

/* Whether another process holds it. */
bool workdir_is_held(const char *path);

/* Holds the folder as an --out, and readies it for a campaign. */
bool workdir_open(struct workdir *workdir, const char *path, struct error *error);
void workdir_close(struct workdir *workdir);

#endif
