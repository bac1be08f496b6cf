#include "report/lcov.h"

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

static void add_functions(const struct breakdown_function *functions, size_t count,
                          struct text *out)
{
    size_t found = 0;
    size_t hit = 0;
    for (const struct breakdown_function *each = functions; each < functions + count; each++) {
        if (!each->line || !*each->name)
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
        add_functions(breakdown->functions + file->first_function, file->function_count, out);
        add_lines(breakdown->lines + file->first_line, file->line_count, out);
        text_puts(out, "end_of_record\n");
    }
}
