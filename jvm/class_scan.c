#include "class_scan.h"

#include "base/hash.h"
#include "base/process.h"
#include "coverage/listing.h"

#include <fts.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_STAMP = 16 << 20 };

/* Takes the first line off `text`, and tells whether it starts with `key`. The rest is `value`. */
static bool take_line(struct view *text, const char *key, struct view *value)
{
    const char *end = memchr(text->data, '\n', text->size);
    struct view line = {text->data, end ? (size_t)(end - text->data) : text->size};
    *text = view_skip(*text, line.size + 1);
    *value = view_skip(line, strlen(key));
    return view_starts_with(line, key);
}

/* ---- The cache has a folder for each set of options, which holds the listing and its stamp ----
 */

static char *folder_for(const struct jvm_options *options)
{
    const char *cache = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    uint64_t key = hash_string(options->target, hash_string(options->home, 0));
    key = hash_string(options->classpath.data, key);
    for (size_t i = 0; i < options->prefixes.count; i++)
        key = hash_string(options->prefixes.items[i], key);
    if (cache && *cache == '/')
        return text_format("%s/bediv/%016" PRIx64, cache, key);
    return text_format("%s/.cache/bediv/%016" PRIx64, home ? home : "", key);
}

/* The sizes and times of a file, or of the classes in a folder. A class path of "." may well hold
 * the campaign's own files. */
static uint64_t fingerprint(const char *root)
{
    uint64_t sum = 0;
    FTS *walk = fts_open((char *[]){(char *)root, NULL}, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    for (const FTSENT *entry; walk && (entry = fts_read(walk));) {
        if (entry->fts_info != FTS_F ||
            (entry->fts_level && !view_ends_with(view_of(entry->fts_name), ".class")))
            continue;
        const struct stat *status = entry->fts_statp;
        const int64_t facts[] = {status->st_size, status->st_ctim.tv_sec, status->st_ctim.tv_nsec};
        sum += hash_string(entry->fts_path, hash_bytes(facts, sizeof facts, 0));
    }
    if (walk)
        fts_close(walk);
    return sum;
}

/* A stamp is the scan's lines on roots, and then a hash of those files and of the listing. */
static char *make_stamp(const struct jvm_options *options, struct view roots, struct view listing)
{
    uint64_t sum =
        listing_identity(listing) + fingerprint(options->agent_jar) + fingerprint(options->library);
    const char *start = roots.data;
    const char *end = start;
    for (struct view root; take_line(&roots, "root ", &root); end = roots.data) {
        AUTO_FREE char *path = memory_copy(root.data, root.size);
        sum += fingerprint(path);
    }
    return text_format("%.*s%016" PRIx64 "\n", (int)(end - start), start, sum);
}

static bool recall(struct class_scan *scan, const struct jvm_options *options,
                   const char *stamp_path)
{
    CLEANUP(text_free) struct text stamp = {0};
    bool is_current = file_read(stamp_path, LARGEST_STAMP, &stamp, &(struct error){0}) &&
                      listing_read(scan->path, &scan->listing);
    if (is_current) {
        AUTO_FREE char *now = make_stamp(options, text_view(&stamp), text_view(&scan->listing));
        is_current = view_is(text_view(&stamp), now);
    }
    if (!is_current)
        text_free(&scan->listing);
    return is_current;
}

static void remember(const struct class_scan *scan, const char *stamp, const char *stamp_path)
{
    AUTO_FREE char *folder = file_beside(stamp_path, ".");
    struct error error;
    if (!file_make_folder(folder, &error) ||
        !file_write(scan->path, scan->listing.data, scan->listing.size, &error) ||
        !file_write(stamp_path, stamp, strlen(stamp), &error))
        warning_print("%s, so branches will have no places in the source. Set XDG_CACHE_HOME to a "
                      "folder that can be written.",
                      error.message);
}

/* ---- Asking Java ---- */

static bool ask(const struct jvm_options *options, struct text *answer, struct error *error)
{
    const char *const head[] = {
        options->java,          "-XX:+UseSerialGC",      "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",     "-Xlog:disable",         "-cp",
        options->agent_jar,     "bediv.agent.ClassScan", options->target,
        options->classpath.data};
    const char **command = memory_zeroed(LENGTH(head) + options->prefixes.count + 1, sizeof *head);
    memcpy(command, head, sizeof head);
    for (size_t i = 0; i < options->prefixes.count; i++)
        command[LENGTH(head) + i] = options->prefixes.items[i];
    bool done = process_run_showing_errors(command, &(struct text){0}, answer);
    free(command);
    if (!done && answer->size)
        return error_set(error, "%s", answer->data);
    return done || error_set(error, "%s failed to scan the classes", options->java);
}

static bool renew(struct class_scan *scan, const struct jvm_options *options,
                  const char *stamp_path, struct error *error)
{
    CLEANUP(text_free) struct text answer = {0};
    bool done = ask(options, &answer, error);
    struct view listing = text_view(&answer);
    for (struct view rest = listing; take_line(&rest, "root ", &(struct view){0});)
        listing = rest;
    done = done && (listing_identity(listing) ||
                    error_set(error, "%s printed '%.*s' in place of a scan of the classes",
                              options->java, VIEW_BRIEFLY(listing)));
    if (done) {
        AUTO_FREE char *stamp = make_stamp(options, text_view(&answer), listing);
        text_append(&scan->listing, listing.data, listing.size);
        remember(scan, stamp, stamp_path);
    }
    return done;
}

static void read_own_lines(struct class_scan *scan)
{
    for (struct view rest = text_view(&scan->listing), line; rest.size;) {
        take_line(&rest, "", &line);
        if (view_starts_with(line, "class "))
            text_printf(&scan->index, "%.*s\n", (int)line.size, line.data);
        if (view_starts_with(line, "target ")) {
            view_take_word(&line);
            struct view descriptor = view_take_word(&line);
            scan->descriptor = memory_copy(descriptor.data, descriptor.size);
            scan->owner = memory_copy(line.data, line.size);
        }
    }
}

bool class_scan_load(struct class_scan *scan, const struct jvm_options *options,
                     struct error *error)
{
    AUTO_FREE char *folder = folder_for(options);
    AUTO_FREE char *stamp_path = text_format("%s/stamp", folder);
    scan->path = text_format("%s/classes", folder);
    bool done = recall(scan, options, stamp_path) || renew(scan, options, stamp_path, error);
    if (done)
        read_own_lines(scan);
    return done;
}
