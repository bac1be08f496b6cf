#include "report/lcov.h"

#include <limits.h>

/* The format has no quotes, and a comma ends a function's name. */
static void add_name(const char *name, struct text *out)
{
    size_t start = out->size;
    text_show_line(out, name);
    for (char *comma = out->data + start; (comma = strchr(comma, ','));)
        *comma = ';';
    text_puts(out, "\n");
}

/* Its readers open the file, so the path keeps its bytes unless they would end the line. */
static void add_path(const char *path, struct text *out)
{
    text_puts(out, "TN:\nSF:");
    if (strpbrk(path, "\r\n"))
        text_show_line(out, path);
    else
        text_puts(out, path);
    text_puts(out, "\n");
}

/* Saved cases have no traces, and lcov has only the count to say that something is covered. */
static double count_of(double traces, bool is_covered)
{
    return is_covered ? MAX(traces, 1) : 0;
}

/* lcov 2 takes a function to last until the next begins, and functions on one line for one. It
 * refuses the file if one is hit and none of those lines is, or the other way round. That befalls a
 * function inside another, such as a lambda that never ran, which is then left to its lines. A name
 * that shows a lambda may or may not end the function before it. */
static void choose_functions(const struct breakdown_function *functions, size_t count,
                             const struct breakdown_line *lines, size_t line_count, bool *is_listed)
{
    unsigned nearest_end = UINT_MAX;
    unsigned furthest_end = UINT_MAX;
    unsigned next_hit = UINT_MAX;
    for (size_t end = count, first = count; end; end = first) {
        unsigned line = functions[end - 1].line;
        bool is_hit = false;
        bool is_lambda = false;
        for (; first && functions[first - 1].line == line; first--) {
            is_hit |= functions[first - 1].total.covered && *functions[first - 1].name;
            is_lambda |= strstr(functions[first - 1].name, "lambda") != NULL;
            is_listed[first - 1] = line && *functions[first - 1].name;
        }
        for (; line && line_count && lines[line_count - 1].number >= line; line_count--)
            next_hit =
                lines[line_count - 1].total.covered ? lines[line_count - 1].number : next_hit;
        if (is_hit ? next_hit >= nearest_end : next_hit < furthest_end)
            memset(is_listed + first, 0, end - first);
        if (memchr(is_listed + first, true, end - first)) {
            nearest_end = line;
            furthest_end = is_lambda ? furthest_end : line;
        }
    }
}

static void add_functions(const struct breakdown_function *functions, size_t count,
                          const bool *is_listed, struct text *out)
{
    size_t found = 0;
    size_t hit = 0;
    for (const struct breakdown_function *each = functions; each < functions + count; each++) {
        if (!is_listed[each - functions])
            continue;
        text_printf(out, "FN:%u,", each->line);
        add_name(each->name, out);
        text_printf(out, "FNDA:%.0f,", count_of(each->total.most_traces, each->total.covered));
        add_name(each->name, out);
        found++;
        hit += each->total.covered > 0;
    }
    text_printf(out, "FNF:%zu\nFNH:%zu\n", found, hit);
}

static void add_lines(const struct breakdown_line *lines, size_t count, struct text *out)
{
    struct coverage branches = {0};
    size_t hit = 0;
    for (const struct breakdown_line *line = lines; line < lines + count; line++) {
        for (size_t i = 0; i < line->total.branches; i++)
            text_printf(out, "BRDA:%u,0,%zu,%.0f\n", line->number, i,
                        count_of(line->sites[i].traces, site_is_covered(&line->sites[i])));
        branches.branches += line->total.branches;
        branches.covered += line->total.covered;
        hit += line->total.covered > 0;
    }
    text_printf(out, "BRF:%zu\nBRH:%zu\n", branches.branches, branches.covered);
    for (const struct breakdown_line *line = lines; line < lines + count; line++)
        text_printf(out, "DA:%u,%.0f\n", line->number,
                    count_of(line->total.most_traces, line->total.covered));
    text_printf(out, "LF:%zu\nLH:%zu\n", count, hit);
}

void lcov_format(const struct breakdown *breakdown, struct text *out)
{
    for (size_t i = 0; i < breakdown->file_count; i++) {
        const struct breakdown_file *file = &breakdown->files[i];
        if (!*file->path || !file->line_count)
            continue;
        add_path(file->path, out);
        const struct breakdown_function *functions = breakdown->functions + file->first_function;
        const struct breakdown_line *lines = breakdown->lines + file->first_line;
        AUTO_FREE bool *is_listed = memory_zeroed(file->function_count, sizeof *is_listed);
        choose_functions(functions, file->function_count, lines, file->line_count, is_listed);
        add_functions(functions, file->function_count, is_listed, out);
        add_lines(lines, file->line_count, out);
        text_puts(out, "end_of_record\n");
    }
}
