/* The command `report`. */
#include "base/terminal.h"
#include "campaign/folder.h"
#include "commands.h"
#include "report/lcov.h"
#include "report/page.h"

#include <stdlib.h>

/* Frees the text. */
static bool write_and_tell(const char *path, struct text *text, struct error *error)
{
    struct text line = {0};
    char *folder = file_beside(path, ".");
    bool done = file_make_folder(folder, error) && file_write(path, text->data, text->size, error);
    if (done)
        terminal_put(&(struct terminal){0}, &line, STYLE_PLAIN, "Wrote %s\n", path);
    text_flush(&line, stdout);
    text_free(text);
    free(folder);
    return done;
}

static bool write_files(const struct call *call, const struct page *page, struct error *error)
{
    struct text text = {0};
    char *path = call->out ? text_format("%s", call->out)
                           : text_format("%s/report.html", page->result->folder);
    if (page->sites->shortfall)
        warning_print("%s", page->sites->shortfall);
    page_format_campaign(page, &text);
    bool done = write_and_tell(path, &text, error);
    free(path);
    if (!done || !call->lcov)
        return done;
    lcov_format(page->outline, &text);
    if (!text.size)
        return error_set(error, "no branch has a known line, so there is nothing for lcov. Build "
                                "with -g, and install llvm-symbolizer or addr2line.");
    return write_and_tell(call->lcov, &text, error);
}

bool tool_report(const struct call *call, struct error *error)
{
    struct result result;
    struct sites sites = {0};
    bool done = result_load(&result, call->operands.items[0], error);
    const char *harness = call->harness ? call->harness : result.harness;
    done = done && sites_load(&sites, &result, harness, error);
    if (done) {
        struct outline outline = outline_of(&sites, result.working_folder);
        done = write_files(
            call, &(struct page){&result, &sites, &outline, harness, folder_is_held(result.folder)},
            error);
        outline_free(&outline);
    }
    sites_free(&sites);
    result_free(&result);
    return done;
}
