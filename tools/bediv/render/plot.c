#include "render/plot.h"

#include "render/html.h"

#include <math.h>

enum { LEFT = 52, RIGHT = PLOT_WIDTH - 20, TOP = 30, BOTTOM = PLOT_HEIGHT - 26, MAX_TICKS = 5 };
enum { LEGEND_LINE = 18, LEGEND_SAMPLE = 22, CHARACTER_WIDTH = 7 };

/* Okabe and Ito's colours, which the colour-blind tell apart too. */
static const struct pen {
    const char *colour, *dashes;
} pens[] = {{"#0072b2", "none"}, {"#009e73", "none"}, {"#e69f00", "none"}, {"#cc79a7", "6 3"},
            {"#888888", "2 3"},  {"#d55e00", "none"}, {"#56b4e9", "6 3"}};

struct axis {
    double low, high, step; /* as powers of ten, if it is logarithmic */
    bool is_logarithmic;
};

static double round_step(double range)
{
    double unit = pow(10, floor(log10(range / MAX_TICKS)));
    double needed = range / MAX_TICKS / unit;
    return unit * (needed <= 1 ? 1 : needed <= 2 ? 2 : needed <= 5 ? 5 : 10);
}

static struct axis y_axis_of(const struct plot *plot)
{
    double least = 1;
    double most = 0;
    for (const struct series *each = plot->series; each < plot->series + plot->count; each++) {
        for (size_t i = 0; i < PLOT_POINTS; i++) {
            least = each->y[i] > 0 ? fmin(least, each->y[i]) : least;
            most = fmax(most, each->has_band ? each->high[i] : each->y[i]);
        }
    }
    most = most > 1e-30 && most < 1e30 ? most : 1;
    if (plot->look == LOOK_CHANCE) {
        double high = ceil(log10(most));
        double low = fmin(floor(log10(least)), high - 1);
        return (struct axis){low, high, ceil((high - low) / MAX_TICKS), true};
    }
    double step = round_step(most);
    return (struct axis){0, ceil(most / step) * step, step};
}

static double y_of(const struct axis *axis, double value)
{
    double part =
        ((axis->is_logarithmic ? log10(value) : value) - axis->low) / (axis->high - axis->low);
    return BOTTOM - fmin(fmax(part, 0), 1) * (BOTTOM - TOP);
}

static double x_of(size_t point)
{
    return LEFT + (double)point * (RIGHT - LEFT) / (PLOT_POINTS - 1);
}

static void draw_y_axis(const struct plot *plot, const struct axis *axis, struct text *out)
{
    for (int i = 0; axis->low + i * axis->step <= axis->high + axis->step / 2; i++) {
        double tick = axis->low + i * axis->step;
        if (tick > axis->high && axis->is_logarithmic)
            break;
        double y = y_of(axis, axis->is_logarithmic ? pow(10, tick) : tick);
        text_printf(out,
                    "<path d=\"M%d %.1fH%d\" stroke=\"currentColor\" opacity=\"%s\"/>"
                    "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\" opacity=\".75\">",
                    LEFT, y, RIGHT, i ? ".12" : ".5", LEFT - 6, y + 4);
        if (axis->is_logarithmic)
            text_printf(out, "10<tspan dy=\"-5\" font-size=\"9\">%.0f</tspan>", tick + 0.0);
        else if (plot->look == LOOK_SHARE)
            text_printf(out, "%g%%", 100 * tick);
        else if (axis->high >= 1e4 && i)
            text_printf(out, "%g%s", tick / (axis->high >= 1e6 ? 1e6 : 1e3),
                        axis->high >= 1e6 ? "M" : "k");
        else
            text_printf(out, "%g", tick);
        text_puts(out, "</text>");
    }
}

static void draw_x_axis(const struct plot *plot, struct text *out)
{
    double end = fmax(plot->x_end, 1e-3);
    bool is_time = !plot->x_label;
    double unit = is_time && end >= 3 * 3600 ? 3600 : is_time && end >= 180 ? 60 : 1;
    double step = round_step(0.98 * end / unit);
    for (int i = 0; i * step * unit <= end * 1.001; i++) {
        text_printf(out, "<text x=\"%.1f\" y=\"%d\" text-anchor=\"middle\" opacity=\".75\">",
                    LEFT + i * step * unit / end * (RIGHT - LEFT), BOTTOM + 17);
        if (is_time)
            text_printf(out, "%g %s</text>", i * step, unit == 1 ? "s" : unit == 60 ? "min" : "h");
        else
            text_printf(out, "%s%g</text>", plot->x_label, i * step);
    }
}

static void add_path(const struct axis *axis, const double *values, bool goes_back,
                     struct text *out)
{
    bool has_started = goes_back;
    for (size_t n = 0; n < PLOT_POINTS; n++) {
        size_t i = goes_back ? PLOT_POINTS - 1 - n : n;
        if (!isnan(values[i]))
            text_printf(out, "%c%.1f %.1f", has_started ? 'L' : 'M', x_of(i),
                        y_of(axis, values[i]));
        has_started |= !isnan(values[i]);
    }
}

static void end_line(const struct series *series, struct text *out)
{
    const struct pen *pen = &pens[series->pen % LENGTH(pens)];
    text_printf(out, "\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\" stroke-dasharray=\"%s\">",
                pen->colour, pen->dashes);
    html_put(out, "<title>{}</title></path>\n", series->name);
}

void plot_draw(const struct plot *plot, int x, int y, struct text *out)
{
    struct axis axis = y_axis_of(plot);
    text_printf(out, "<g transform=\"translate(%d %d)\">", x, y);
    html_put(out, "<text x=\"4\" y=\"15\" font-size=\"13\" font-weight=\"600\">{}</text>",
             plot->title);
    draw_y_axis(plot, &axis, out);
    draw_x_axis(plot, out);
    const struct series *end = plot->series + plot->count;
    for (const struct series *each = plot->series; each < end; each++) {
        if (!each->has_band || isnan(each->high[PLOT_POINTS - 1]))
            continue;
        text_puts(out, "<path d=\"");
        add_path(&axis, each->high, false, out);
        add_path(&axis, each->low, true, out);
        text_printf(out, "Z\" fill=\"%s\" opacity=\".15\"/>",
                    pens[each->pen % LENGTH(pens)].colour);
    }
    for (const struct series *each = plot->series; each < end; each++) {
        text_puts(out, "<path d=\"");
        add_path(&axis, each->y, false, out);
        end_line(each, out);
    }
    text_puts(out, "</g>\n");
}

/* Returns the legend's height. If `out` is NULL, it only measures. */
static int lay_out_legend(const struct plot *plot, int width, int top, struct text *out)
{
    int x = 4;
    int y = LEGEND_LINE;
    for (const struct series *each = plot->series; each < plot->series + plot->count; each++) {
        int needed = LEGEND_SAMPLE + 16 + CHARACTER_WIDTH * (int)strnlen(each->name, 100);
        if (x > 4 && x + needed > width + 12) {
            x = 4;
            y += LEGEND_LINE;
        }
        if (out) {
            text_printf(out, "<path d=\"M%d %dh%d", x, top + y - 9, LEGEND_SAMPLE);
            end_line(each, out);
            text_printf(out, "<text x=\"%d\" y=\"%d\">", x + LEGEND_SAMPLE + 5, top + y - 5);
            html_put(out, "{}</text>", each->name);
        }
        x += needed;
    }
    return y;
}

void plot_draw_legend(const struct plot *plot, int width, int y, struct text *out)
{
    lay_out_legend(plot, width, y, out);
}

void plot_begin_picture(struct text *out, int width, int height, const char *description,
                        bool is_file)
{
    text_printf(
        out,
        "<svg %sviewBox=\"0 0 %d %d\" font-family=\"system-ui, sans-serif\" font-size=\"11.5\" "
        "fill=\"currentColor\" role=\"img\"",
        is_file ? "xmlns=\"http://www.w3.org/2000/svg\" color=\"#1c2128\" " : "", width, height);
    html_put(out, " aria-label=\"{}\">\n", description);
    text_puts(out, is_file ? "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n" : "");
}

void plot_end_picture(struct text *out)
{
    text_puts(out, "</svg>\n");
}

void plot_format(const struct plot *plot, struct text *out)
{
    int legend = plot->count > 1 ? lay_out_legend(plot, PLOT_WIDTH, 0, NULL) : 0;
    plot_begin_picture(out, PLOT_WIDTH, PLOT_HEIGHT + legend, plot->title, false);
    plot_draw(plot, 0, 0, out);
    if (legend)
        plot_draw_legend(plot, PLOT_WIDTH, PLOT_HEIGHT, out);
    plot_end_picture(out);
}
