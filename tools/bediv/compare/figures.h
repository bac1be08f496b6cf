/* A study's curves: for each strategy, the median over time, in a band that is its interval. */
#ifndef BEDIV_TOOL_COMPARE_FIGURES_H
#define BEDIV_TOOL_COMPARE_FIGURES_H

#include "compare/study.h"
#include "render/plot.h"

/* Of the subject's longest trial. */
double figures_duration(const struct study *study, const struct subject *subject);

/* Free the plot's series. */
struct plot figures_plot(const struct study *study, const struct subject *subject,
                         enum measure_id id);

/* An SVG file with a row for each subject, and a column for each of some measures. */
void figures_format_grid(const struct study *study, enum measure_id first, int count,
                         struct text *out);

#endif
