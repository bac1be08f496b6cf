/* The command `bediv hill`, which prints the Hill numbers of the counts in any list or table. */
#include "commands.h"
#include "diversity/hill_numbers.h"
#include "hill/counts.h"

static bool add_number(const struct counts *counts, const char *order, struct text *out,
                       struct error *error)
{
    double q = 0;
    if (!view_to_double(view_of(order), &q) || !(q >= 0))
        return error_set(error, "--order takes numbers from 0 to inf, not '%s'", order);
    text_printf(out, "B(%.15g) %.*f\n", q, q > 0 ? 6 : 0,
                hill_number(counts->items, counts->count, q));
    return true;
}

bool tool_hill(const struct call *call, struct error *error)
{
    static char *defaults[] = {"0", "1", "2"};
    const struct strings orders =
        call->orders.count ? call->orders : (struct strings){defaults, LENGTH(defaults)};
    const char *path = call->operands.items[0];
    CLEANUP(text_free) struct text text = {0};
    struct text out = {0};
    struct counts counts = {0};
    const char *source = view_is(view_of(path), "-") ? "/dev/stdin" : path;
    bool done = file_read_text(source, COUNTS_MAX_FILE, &text, error) &&
                (counts_parse(&counts, text_view(&text), call->column, error) ||
                 error_set(error, "%s: %s", path, error->message));
    for (size_t i = 0; done && i < orders.count; i++)
        done = add_number(&counts, orders.items[i], &out, error);
    if (done && counts.skipped_line)
        warning_print("%s: line %zu has no count, and is taken for a title or a heading", path,
                      counts.skipped_line);
    out.size *= done;
    text_flush(&out, stdout);
    free(counts.items);
    return done;
}
