/* What a campaign's folder says of it. Only the figures of the metric are required, and any other
 * that is missing is NaN. */
#ifndef BEDIV_TOOL_CAMPAIGN_RESULT_H
#define BEDIV_TOOL_CAMPAIGN_RESULT_H

#include "base/file.h"
#include "base/view.h"

#include <jansson.h>

/* The required ones come first. */
#define FIELDS(X)                     \
    X(SECONDS, "seconds")             \
    X(RUNS, "runs")                   \
    X(DIVERSE, "unique_valid_traces") \
    X(B0, "b0")                       \
    X(B1, "b1")                       \
    X(B2, "b2")                       \
    X(VALID_B0, "valid_b0")           \
    X(VALID_B1, "valid_b1")           \
    X(VALID_B2, "valid_b2")           \
    X(CPU_SECONDS, "cpu_seconds")     \
    X(VALID, "valid")                 \
    X(INVALID, "invalid")             \
    X(TRACES, "unique_traces")        \
    X(INPUT_BYTES, "input_bytes")     \
    X(CHOICES, "choices")             \
    X(WELL_TESTED, "well_tested")     \
    X(STABILITY, "stability")         \
    X(BRANCHES, "branches_total")     \
    X(DISCOVERIES, "discoveries")     \
    X(RISK, "risk")                   \
    X(UNSEEN, "unseen_branches")

#define FIELD_ENUMERATOR(field, name) FIELD_##field,
enum field { FIELDS(FIELD_ENUMERATOR) FIELD_COUNT };

/* The figures at one moment. */
struct point {
    double of[FIELD_COUNT];
};

enum { RESULT_MAX_TIMELINE = 1 << 30 };

struct result {
    char *folder;
    json_t *stats; /* the strings below belong to it, and are empty where it has none */
    const char *property, *strategy, *build, *stopped_by;
    const char *harness, *working_folder;
    struct strings subject; /* the options that choose a runtime's */
    uint64_t seed;
    bool is_exact;
    double merged;      /* the campaigns that it is a merge of, or NaN */
    struct view census; /* if that is not in the folder */
    struct point last;
    struct point *timeline; /* in order of time, and ending with `last` */
    size_t point_count;
    struct fault {
        const char *id;
        double count, first_seconds, first_run;
        bool reproducible;
        const char *folder; /* NULL if it is under the result's */
    } * faults;
    size_t fault_count;
};

bool result_is_in(const char *folder);

/* Free the result whatever happens. */
bool result_load(struct result *result, const char *folder, struct error *error);
bool result_parse(struct result *result, struct view stats, struct view timeline,
                  struct error *error);
void result_free(struct result *result);

/* Between two points the figures go in a line. They start from nothing, and stay after the end. */
struct point result_at(const struct result *result, double seconds);

/* A file of a fault's folder. Fails if it is missing or too large to show. */
bool result_read_fault(const struct result *result, const struct fault *fault, const char *name,
                       struct text *contents);

/* A line such as "cause" of a fault's report, on the heap. */
char *result_describe_fault(const struct result *result, const struct fault *fault,
                            const char *label);

#endif
