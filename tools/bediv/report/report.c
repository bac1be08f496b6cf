/* The command `report`. */
#include "report/json.h"
#include "report/lcov.h"
#include "report/page.h"
#include "store/workdir.h"

#include <unistd.h>

/* A remark must not end up in the page or the tracefile. */
static FILE *stream_for_remarks(const struct call *call)
{
    bool is_taken = (call->out ? file_is_open_as(call->out, STDOUT_FILENO) : call->as_json) ||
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

static bool write_files(const struct call *call, struct report_data *data, struct error *error)
{
    struct text text = {0};
    AUTO_FREE char *usual = workdir_path(call->operands.items[0], WORKDIR_REPORT);
    if (call->as_json)
        json_format_report(data, &text);
    else
        page_format(data, &text);
    if (call->as_json && !call->out)
        text_flush(&text, stdout);
    else if (!write_and_tell(call, call->out ? call->out : usual, &text, error))
        return false;
    if (!call->lcov)
        return true;
    lcov_format(&data->sum->breakdown, &text);
    if (!text.size)
        return error_set(error, "no branch has a known line, so there is nothing for lcov. Build "
                                "with -g, and install llvm-symbolizer or addr2line.");
    return write_and_tell(call, call->lcov, &text, error);
}

/* Returns whether all could be read. */
static bool warn_of_properties(const struct report_data *data)
{
    bool are_whole = true;
    for (const struct analysis *each = data->properties; each < data->properties + data->count;
         each++) {
        if (each->error)
            error_printf("%s", each->error);
        else if (each->sites.shortfall)
            warning_print("%s%s%s", data->is_project ? each->name : "",
                          data->is_project ? ": " : "", each->sites.shortfall);
        are_whole &= !each->error;
    }
    return are_whole;
}

/* After --json, a second operand is its file. */
bool tool_report(const struct call *given, struct error *error)
{
    struct call call = *given;
    if (call.operands.count > 1) {
        bool is_first = file_is_folder(call.operands.items[1]);
        if (!call.as_json || call.out || file_is_folder(call.operands.items[!is_first]))
            return error_set(error, "report takes one folder; for several properties, that is the "
                                    "one which holds theirs, such as " WORKDIR_DEFAULT_PARENT);
        call.out = call.operands.items[!is_first];
        call.operands = (struct strings){call.operands.items + is_first, 1};
    }
    CLEANUP(report_data_free) struct report_data data;
    if (!report_data_load(&data, &call, error))
        return false;
    bool are_whole = warn_of_properties(&data);
    return write_files(&call, &data, error) &&
           (are_whole ||
            error_set(error, "the report lacks the properties that could not be read"));
}
