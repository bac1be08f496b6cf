/* Draws line plots in SVG. They need no style sheet, so one can stand in a page or in a file. */
#ifndef BEDIV_TOOL_RENDER_PLOT_H
#define BEDIV_TOOL_RENDER_PLOT_H

#include "campaign/measure.h"

enum { PLOT_WIDTH = 400, PLOT_HEIGHT = 230, PLOT_POINTS = 81, PLOT_LEGEND_HEIGHT = 30 };

/* Its points are evenly spaced from 0 to the plot's end. A NaN is a gap. */
struct series {
    const char *name;
    size_t pen; /* picks the colour and the dashes */
    bool has_band;
    double y[PLOT_POINTS], low[PLOT_POINTS], high[PLOT_POINTS];
};

struct plot {
    const char *title;
    const char *x_label; /* NULL for time */
    double x_end;
    enum look look; /* a chance gets a logarithmic scale */
    struct series *series;
    size_t count;
};

static inline double plot_x(const struct plot *plot, size_t point)
{
    return plot->x_end * (double)point / (PLOT_POINTS - 1);
}

/* A picture is one <svg> element, which holds plots and legends at given places. With `is_file` it
 * can stand alone, and has a white background. */
void plot_begin_picture(struct text *out, int width, int height, const char *description,
                        bool is_file);
void plot_draw(const struct plot *plot, int x, int y, struct text *out);
void plot_draw_legend(const struct plot *plot, int width, int y, struct text *out);
void plot_end_picture(struct text *out);

/* A page's picture of one plot, with its legend if it has several series. */
void plot_format(const struct plot *plot, struct text *out);

#endif
