/* The command `report`. */

#include "campaign/measure.h"
#include "commands.h"
#include "merge/merged.h"
#include "render/table.h"
#include "report/lcov.h"
#include "report/page.h"
#include "store/workdir.h"
#include "sync/shards.h"

#include <unistd.h>

/* A remark must not end up in the page or the tracefile. */
static FILE *stream_for_remarks(const struct call *call)
{
    bool is_taken = (call->out && file_is_open_as(call->out, STDOUT_FILENO)) ||
                    (call->lcov && file_is_open_as(call->lcov, STDOUT_FILENO));
    return is_taken ? stderr : stdout;
}

/* Frees the text. */
static bool write_and_tell(const struct call *call, const char *path, struct text *text,
                           struct error *error)
{
    AUTO_FREE char *folder = file_beside(path, ".");
    bool done = file_make_folder(folder, error) && file_write(path, text->data, text->size, error);
    if (done)
        text_print(stream_for_remarks(call), "Wrote %s\n", path);
    text_free(text);
    return done;
}

static bool write_files(const struct call *call, const struct page *page, struct error *error)
{
    struct text text = {0};
    AUTO_FREE char *path = call->out ? text_format("%s", call->out)
                                     : workdir_path(page->result->folder, WORKDIR_REPORT);
    if (page->sites->shortfall)
        warning_print("%s", page->sites->shortfall);
    page_format_campaign(page, &text);
    bool done = write_and_tell(call, path, &text, error);
    if (!done || !call->lcov)
        return done;
    lcov_format(page->breakdown, &text);
    if (!text.size)
        return error_set(error, "no branch has a known line, so there is nothing for lcov. Build "
                                "with -g, and install llvm-symbolizer or addr2line.");
    return write_and_tell(call, call->lcov, &text, error);
}

/* Where a relative path may start. A class names its source file only from its package on. */
static bool find_roots(const struct call *call, const struct result *result, struct strings *roots,
                       struct error *error)
{
    static const char *const usual[] = {"src/main/java", "src/test/java", "src"};
    for (size_t i = 0; i < call->sources.count; i++) {
        if (!file_is_folder(call->sources.items[i]))
            return error_set(error, "--sources takes a folder, and %s is none",
                             call->sources.items[i]);
        strings_add(roots, file_absolute(call->sources.items[i]));
    }
    const char *working = result->file.harness.folder;
    for (size_t i = 0; *working && result->file.harness.subject.count && i < LENGTH(usual); i++)
        strings_add(roots, text_format("%s/%s", working, usual[i]));
    if (*working)
        strings_add(roots, text_format("%s", working));
    return true;
}

static bool report_on(const struct call *call, struct page page, struct error *error)
{
    CLEANUP(sites_free) struct sites sites = {0};
    CLEANUP(strings_free) struct strings roots = {0};
    const char *harness = call->harness ? call->harness : page.result->file.harness.path;
    if (!find_roots(call, page.result, &roots, error) ||
        !sites_load(&sites, page.result, harness, error))
        return false;
    CLEANUP(breakdown_free) struct breakdown breakdown = breakdown_of(&sites, &roots);
    page.sites = &sites;
    page.breakdown = &breakdown;
    return write_files(call, &page, error);
}

static void add_shard(struct table *table, const struct input *input, bool is_running)
{
    const struct stats *stats = &input->file.stats;
    enum stop stop = input->file.stopped_by;
    table_row(table, ROW_PLAIN, "%s", file_name(input->folder));
    table_cell(table, "%s", input->file.strategy);
    table_cell(table, "%s", units_duration(stats->seconds).text);
    const double counts[] = {stats->runs, stats->b0, stats->b1, stats->corpus};
    for (size_t i = 0; i < LENGTH(counts); i++)
        table_cell(table, "%s", measure_show(counts[i], LOOK_COUNT).text);
    table_cell(table, "%s", stop ? stop_name(stop) : is_running ? "still running" : "not known");
}

/* Returns whether any is running. */
static bool format_shards(const struct inputs *inputs, struct text *out)
{
    static const char *const headings[] = {"Strategy", "Time",   "Runs",    "B(0)",
                                           "B(1)",     "Corpus", "Ended by"};
    struct table table = {0};
    bool any_is_running = false;
    table_row(&table, ROW_HEADING, "Shard");
    for (size_t i = 0; i < LENGTH(headings); i++)
        table_cell(&table, "%s", headings[i]);
    for (const struct input *input = inputs->items; input < inputs->items + inputs->count;
         input++) {
        bool is_running = workdir_is_held(input->folder);
        any_is_running |= is_running;
        if (!input->file.merged)
            add_shard(&table, input, is_running);
    }
    table_format_html(&table, out);
    return any_is_running;
}

/* They are merged in memory, so the page is current and only it is written. */
static bool report_on_shards(const struct call *call, struct error *error)
{
    CLEANUP(merged_free) struct merged merged;
    CLEANUP(text_free) struct text shards = {0};
    bool done = merged_make(&merged, &call->operands, NULL, error);
    merged.result.folder = text_format("%s", call->operands.items[0]);
    bool is_running = done && format_shards(&merged.inputs, &shards);
    return done &&
           report_on(call,
                     (struct page){&merged.result, .is_running = is_running, .shards = shards.data},
                     error);
}

bool tool_report(const struct call *call, struct error *error)
{
    const char *folder = call->operands.items[0];
    if (shards_are_in(folder))
        return report_on_shards(call, error);
    CLEANUP(result_free) struct result result;
    return result_load(&result, folder, error) &&
           report_on(call, (struct page){&result, .is_running = workdir_is_held(folder)}, error);
}
