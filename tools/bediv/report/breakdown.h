/* A campaign's branches by file, function and line. Inlined code belongs to the function that it
 * was written in, so one line may have many branches. */
#ifndef BEDIV_TOOL_REPORT_BREAKDOWN_H
#define BEDIV_TOOL_REPORT_BREAKDOWN_H

#include "report/sites.h"

struct coverage {
    size_t branches, covered;
    size_t rare, saved_only;               /* both are among the covered */
    double most_traces, most_valid_traces; /* of any one branch */
};

/* The part of a function that is rare, that only saved cases reach, or that is uncovered. A line is
 * so only if no branch on it does better, as the many copies of an inlined function would otherwise
 * outweigh all else. */
struct weakness {
    size_t lines;
    double weight;           /* by which functions are ranked */
    const struct site *site; /* where to look first, or NULL if there is no such branch */
};

struct breakdown_function {
    const char *name;
    size_t file;
    unsigned line; /* its first that has a branch, or 0 */
    struct coverage total;
    struct weakness rare, saved_only, never;
};

struct breakdown_line {
    unsigned number;
    const struct site *sites;
    struct coverage total;
};

struct breakdown_file {
    const char *path; /* empty for the branches whose file is unknown */
    struct coverage total;
    size_t first_function, function_count; /* in the order of their lines */
    size_t first_line, line_count;
};

struct breakdown {
    double rare_below; /* in unique traces */
    struct coverage total;
    struct breakdown_file *files;
    struct breakdown_function *functions;
    struct breakdown_line *lines;
    size_t file_count, function_count, line_count;
    struct site *by_line;
};

/* Sorts the sites, and points into them. A relative path is taken from the first root that has it.
 */
struct breakdown breakdown_of(struct sites *sites, const struct strings *roots);
void breakdown_free(struct breakdown *breakdown);

/* The smallest input that reaches any rare branch of a line, or NULL. */
struct example *breakdown_example_of(const struct breakdown *breakdown,
                                     const struct breakdown_line *line);

/* How much of a function's name is left without such endings as gcc's .part.0.cold, which a
 * demangler puts in brackets. */
size_t breakdown_size_without_clone(const char *name);

#endif
