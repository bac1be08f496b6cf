/* bediv fuzzes the readers of its tool, and all that is made of what they accept. */
#include "base/json.h"
#include "diversity/hill_numbers.h"
#include "hill/counts.h"
#include "program/options.h"
#include "report/json.h"
#include "report/lcov.h"
#include "report/page.h"
#include "soup.h"

#include <stdlib.h>

const char html_style[] = "", html_viewer[] = "";

static struct counts *parse_counts(bd_case *c, struct view text, const char *column,
                                   struct error *error)
{
    struct counts *counts = BD_NEW(c, struct counts);
    bool parsed = counts_parse(counts, text, column, error);
    BD_DEFER(c, free, counts->items);
    return parsed ? counts : NULL;
}

BD_PROPERTY(a_list_of_statuses_means_its_ranges, c)
{
    bool meant[PROGRAM_STATUSES] = {0};
    bool *read = bd_alloc(c, sizeof meant);
    bd_buf *list = bd_buf_new(c);
    const char *before = "";
    BD_REPEAT(c, 1, 4) {
        int first = bd_int(c, 0, PROGRAM_STATUSES - 1);
        int last = bd_maybe(c) ? bd_int(c, first, PROGRAM_STATUSES - 1) : first;
        bd_printf(list, "%s%d", before, first);
        if (last > first)
            bd_printf(list, bd_maybe(c) ? " - %d" : "-%d", last);
        memset(meant + first, true, (size_t)last - (size_t)first + 1);
        before = bd_maybe(c) ? ", " : ",";
    }
    memset(read, false, sizeof meant);
    BD_CHECK(c, program_options_parse_statuses(exactly(c, bd_buf_slice(list)), read));
    BD_CHECK(c, memcmp(read, meant, sizeof meant) == 0);
    program_options_parse_statuses(exactly(c, soup(c, "", WORDS(",", "-", "25", "nonzero"))), read);
}

BD_PROPERTY(counts_are_read_or_refused, c)
{
    static const char *const columns[] = {NULL, NULL, "2", "count"};
    struct error error = {""};
    struct view text =
        exactly(c, soup(c, "", WORDS("name,count\n", "a", ",", ";", "12\n", "234", "e9", "total")));
    const struct counts *counts = parse_counts(c, text, BD_PICK(c, columns), &error);
    BD_CHECK(c, counts ? counts->count <= text.size : *error.message != '\0');
    BD_ASSUME(c, counts);
    BD_CHECK(c, hill_number(counts->items, counts->count, 1) <= (double)counts->count + 1e-6);
}

BD_PROPERTY(a_table_keeps_its_counts_whatever_the_names, c)
{
    static const char *const delimiters[] = {",", ";", "\t"};
    static const char *const endings[] = {"\n", "\r\n", "\n\n"};
    const char *delimiter = BD_PICK(c, delimiters);
    const char *ending = BD_PICK(c, endings);
    double written[8];
    size_t count = 0;
    bd_buf *out = bd_buf_new(c);
    bd_printf(out, "name%scount%s", delimiter, ending);
    BD_REPEAT(c, 1, LENGTH(written)) {
        bd_printf(out, "\"%s-%zu\"%s", bd_string(c, "ab1 ,;\t#\n", 0, 6).data, count, delimiter);
        written[count] = bd_int(c, 0, 100000);
        bd_printf(out, "%.0f%s", written[count++], ending);
    }
    struct error error = {""};
    const struct counts *counts = parse_counts(c, exactly(c, bd_buf_slice(out)), NULL, &error);
    BD_CHECK_EQ(c, counts ? "" : error.message, "");
    BD_CHECK_EQ(c, counts->count, count);
    for (size_t i = 0; i < count; i++)
        BD_CHECK_EQ(c, counts->items[i], written[i]);
}

static struct view stats_of(bd_case *c)
{
    static const char *const values[] = {"0", "1", "2.5", "1000", "1e19", "1e-300", "7"};
    static const char finding[] =
        "{\"id\": \"<xmp>\", \"first_seconds\": 1, \"cause\": \"<xmp>\\n\"}";
    bd_buf *out = bd_buf_new(c);
    bd_puts(out, "{\"property\": \"<xmp>\", \"strategy\": \"<xmp>\", ");
    for (enum stat_index i = 0; i < STAT_COUNT; i++)
        if (!bd_chance(c, 0.05))
            bd_printf(out, "\"%s\": %s, ", stats_name(i), BD_PICK(c, values));
    bd_puts(out, bd_chance(c, 0.1) ? "\"starts\": [" : "\"failures\": [");
    bd_puts(out, bd_chance(c, 0.2) ? soup(c, "{\"id\": \"1\", \"seconds\": 1, \"runs\": 1",
                                          WORDS("{", "}", ", \"failures\": ", "\"a\": 1",
                                                ", \"place\": \"\\ud83d", "\\u", "\""))
                                         .data
                                   : finding);
    bd_puts(out, "]}");
    return exactly(c, bd_buf_slice(out));
}

BD_PROPERTY(any_folder_gives_a_sound_page_or_an_error, c)
{
    struct result *result = BD_NEW(c, struct result);
    struct sites *sites = BD_NEW(c, struct sites);
    struct error error = {""};
    BD_DEFER(c, result_free, result);
    BD_DEFER(c, sites_free, sites);
    result->folder = text_format("no-folder");
    struct view stats = stats_of(c);
    struct view timeline =
        exactly(c, soup(c, "seconds,b0,risk\n", WORDS("0.5,1,0\n", "1,9,1e-9\n", "2,", "1e18")));
    struct view branches =
        exactly(c, soup(c, "traces,file,line,function\n",
                        WORDS("\n1,", "\n0,", "\n500,", "<xmp>,", "no/file,", "7,", ",")));
    bool parsed = stats_file_parse(&result->file, result->folder, stats, &error) &&
                  sites_parse(sites, branches, &error);
    BD_CHECK(c, parsed || *error.message);
    BD_ASSUME(c, parsed);
    result_parse_timeline(result, timeline);
    struct analysis *analysis = BD_NEW(c, struct analysis);
    struct breakdown *breakdown = &analysis->breakdown;
    struct text *page = new_text(c);
    *breakdown = breakdown_of(sites, &(struct strings){(char *[]){"no-folder"}, 1});
    BD_DEFER(c, breakdown_free, breakdown);
    BD_CHECK_EQ(c, breakdown->total.branches, sites->count);
    lcov_format(breakdown, new_text(c));
    analysis->name = result->file.property;
    analysis->result = result;
    analysis->sites = *sites;
    analysis->is_in_sum = true;
    struct report_data data = {.properties = analysis, analysis, 1, bd_maybe(c)};
    struct text *json = new_text(c);
    json_format_report(&data, json);
    BD_CHECK(c, json_root(text_view(json), &(size_t){0}).size);
    page_format(&data, page);
    BD_CHECK(c, !strstr(page->data, "<xmp") && !strstr(page->data, " nan") &&
                    !strstr(page->data, "-nan"));
}
