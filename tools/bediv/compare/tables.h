/* A study's tables, which the terminal and the page share. Each call adds rows. */
#ifndef BEDIV_TOOL_COMPARE_TABLES_H
#define BEDIV_TOOL_COMPARE_TABLES_H

#include "compare/study.h"
#include "render/table.h"

/* Each strategy's median and interval, and how it stands against the baseline. */
void tables_add_measure(struct table *table, const struct study *study,
                        const struct subject *subject, const struct measure *measure,
                        const char *heading);

/* The medians that put those in context: runs, input size, well-tested branches and stability. */
void tables_add_context(struct table *table, const struct study *study,
                        const struct subject *subject);

void tables_add_findings(struct table *table, const struct study *study,
                         const struct subject *subject);

/* The geometric means of the ratios to the baseline, over the subjects. */
void tables_add_summary(struct table *table, const struct study *study);

/* Sentences, on the heap: a subject's trials, and how to read the tables. */
char *tables_describe_trials(const struct study *study, const struct subject *subject);
void tables_explain(const struct study *study, struct strings *sentences);

#endif
