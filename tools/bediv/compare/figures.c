#include "compare/figures.h"

double figures_duration(const struct study *study, const struct subject *subject)
{
    double longest = 0;
    for (const struct arm *arm = subject->arms; arm < subject->arms + study->strategies.count;
         arm++)
        for (size_t i = 0; i < arm->count; i++)
            longest = MAX(longest, arm->trials[i]->file.stats.seconds);
    return longest;
}

/* A strategy looks the same in every study. */
static size_t pen_of(const struct study *study, size_t strategy)
{
    static const char *const known[] = {"bediv-structure", "bediv-simple", "zest",
                                        "rlcheck",         "random",       "hill"};
    size_t unknown = 0;
    for (size_t at = 0;; at++) {
        size_t pen = 0;
        while (pen < LENGTH(known) && strcmp(known[pen], study->strategies.items[at]) != 0)
            pen++;
        if (at == strategy)
            return pen < LENGTH(known) ? pen : pen + unknown;
        unknown += pen == LENGTH(known);
    }
}

/* Without a subject it is only good for a legend. */
struct plot figures_plot(const struct study *study, const struct subject *subject,
                         enum measure_id id)
{
    const struct measure *measure = &measures[id];
    struct plot plot = {measure->title, NULL, subject ? figures_duration(study, subject) : 0,
                        measure->look, memory_zeroed(study->strategies.count, sizeof *plot.series)};
    for (size_t i = 0; i < study->strategies.count; i++) {
        if (subject && !subject->arms[i].count)
            continue;
        struct series *series = &plot.series[plot.count++];
        *series = (struct series){study->strategies.items[i], pen_of(study, i), true};
        for (size_t at = 0; subject && at < PLOT_POINTS; at++) {
            struct middle middle = arm_middle(&subject->arms[i], measure, plot_x(&plot, at));
            series->y[at] = middle.median;
            series->low[at] = middle.low;
            series->high[at] = middle.high;
        }
    }
    return plot;
}

void figures_format_grid(const struct study *study, enum measure_id first, int count,
                         struct text *out)
{
    int width = count * PLOT_WIDTH;
    struct plot legend = figures_plot(study, NULL, first);
    plot_begin_picture(out, width, PLOT_LEGEND_HEIGHT + (int)study->subject_count * PLOT_HEIGHT,
                       "Each strategy's median over time", true);
    plot_draw_legend(&legend, width, 4, out);
    free(legend.series);
    for (size_t row = 0; row < study->subject_count; row++) {
        for (int column = 0; column < count; column++) {
            struct plot plot = figures_plot(study, &study->subjects[row], first + (unsigned)column);
            AUTO_FREE char *title = text_format("%s: %s", study->subjects[row].name, plot.title);
            plot.title = title;
            plot_draw(&plot, column * PLOT_WIDTH, PLOT_LEGEND_HEIGHT + (int)row * PLOT_HEIGHT, out);
            free(plot.series);
        }
    }
    plot_end_picture(out);
}
