/* What a page's views have in common: the source files and the inputs that they link to, and the
 * viewer that shows those. Each is on the page once, however many properties reach it. */
#ifndef BEDIV_TOOL_REPORT_SOURCES_H
#define BEDIV_TOOL_REPORT_SOURCES_H

#include "report/breakdown.h"
#include "report/details.h"

struct page_sources {
    const struct breakdown *all; /* its files are the page's */
    struct page_file {
        struct text text;
        const char *note;      /* for the reader */
        uint32_t *line_starts; /* once a line has been asked for */
        size_t line_count;
    } * files;
    struct example **examples;
    size_t example_count, example_room;
};

/* A file that is newer than the build is marked. */
struct page_sources page_sources_read(const struct breakdown *all, time_t built);
void page_sources_free(struct page_sources *sources);

/* The path of the one file on the page that ends as this one does, or else this one. */
const char *page_sources_find(const struct page_sources *sources, const char *path);

/* A link to a line, or just the text if the page does not have the file. */
void page_sources_link(const struct page_sources *sources, const char *path, unsigned line,
                       const char *text, struct text *out);

/* Without its indentation. It is empty if it is not known. */
struct view page_sources_line(const struct page_sources *sources, const char *path, unsigned line);

/* Puts an input on the page, and returns the N of its #input-N, or 0 if there is no room. */
size_t page_sources_add_example(struct page_sources *sources, struct example *example);

/* The JSON of an excerpt (details/excerpt.h) as a block. */
void page_sources_format_excerpt(struct view json, struct text *out);

/* The counts by which the viewer colours the lines in one property's view of a project. */
void page_sources_format_counts(struct page_sources *sources, const struct breakdown *breakdown,
                                struct text *out);

/* It comes after all the views. */
void page_sources_format(struct page_sources *sources, struct text *out);

#endif
