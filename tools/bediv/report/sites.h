/* A campaign's branches, with their counts and their places in the source.
 *
 * The file `census` has every branch's address and is saved while the campaign runs, but it takes
 * the very build to find their places. Without that there is branches.csv, which has the covered
 * ones.
 */
#ifndef BEDIV_TOOL_REPORT_SITES_H
#define BEDIV_TOOL_REPORT_SITES_H

#include "campaign/result.h"
#include "report/modules.h"

#include <time.h>

struct site {
    double traces, valid_traces;
    const char *file, *function; /* empty where unknown */
    unsigned line;
    bool is_saved_only;      /* saved cases have reached it, but no run has, so it has no traces */
    uint32_t number;         /* its place before they were sorted */
    uint64_t module;         /* its key, or 0 if that is not known */
    struct example *example; /* optional; see details.h */
};

static inline bool site_is_covered(const struct site *site)
{
    return site->traces > 0 || site->is_saved_only;
}

/* The names of many sites are one string. */
static inline int sites_compare_names(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a, b);
}

struct sites {
    struct site *items;
    size_t count;
    double traces;   /* the unique traces that the counts are of */
    char *shortfall; /* NULL, or a sentence on what is missing and why */
    time_t built;    /* when the newest file that gave places was written */
    struct strings strings;

    /* Of the modules whose files are there. */
    struct module_sites {
        const struct module_code *code;
        uint32_t *numbers; /* for each branch, its site's plus 1, or 0 */
    } * modules;
    size_t module_count;
    const struct site **by_number; /* once they are sorted */
};

/* `harness` is where that is now. Free the sites whatever the result. */
bool sites_load(struct sites *sites, struct modules *modules, const struct result *result,
                const char *harness, struct error *error);
bool sites_parse(struct sites *sites, struct view branches_csv, struct error *error);

/* Before they are sorted: the site of a module's branch, or NULL. */
struct site *sites_find(const struct sites *sites, uint64_t key, uint64_t index);

void sites_free(struct sites *sites);

#endif
