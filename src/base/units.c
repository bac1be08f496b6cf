#include "base/units.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

struct unit {
    const char *name;
    double factor;
};

static bool take_decimal(const char **text, double *number)
{
    enum { MAX_DIGITS = 18 };
    double digits = 0;
    double scale = 1;
    size_t count = 0;
    for (bool point = false;; ++*text) {
        if (**text == '.' && !point) {
            point = true;
        } else if (**text >= '0' && **text <= '9') {
            digits = digits * 10 + (**text - '0');
            scale *= point ? 10 : 1;
            count++;
        } else {
            *number = digits / scale;
            return count > 0 && count <= MAX_DIGITS;
        }
    }
}

/* A number and then one of `units`, in which a name comes before any of its own prefixes. */
static bool take_quantity(const char **text, const struct unit *units, double *quantity)
{
    if (!take_decimal(text, quantity))
        return false;
    for (; units->name; units++) {
        if (strncasecmp(*text, units->name, strlen(units->name)) == 0) {
            *text += strlen(units->name);
            *quantity *= units->factor;
            return true;
        }
    }
    return false;
}

static bool parse_decimal(const char *text, double *number)
{
    return take_decimal(&text, number) && !*text;
}

bool units_parse_duration(const char *text, double *seconds)
{
    static const struct unit units[] = {{"ms", 1e-3}, {"sec", 1},  {"s", 1},     {"min", 60},
                                        {"m", 60},    {"h", 3600}, {"d", 86400}, {0}};
    if (parse_decimal(text, seconds))
        return true;
    *seconds = 0;
    do {
        double part = 0;
        if (!take_quantity(&text, units, &part))
            return false;
        *seconds += part;
    } while (*text);
    return true;
}

bool units_parse_size(const char *text, uint64_t *bytes)
{
    static const struct unit units[] = {
        {"k", 0x1p10}, {"m", 0x1p20}, {"g", 0x1p30}, {"t", 0x1p40}, {0}};
    double size = 0;
    if (!take_quantity(&text, units, &size) || size >= 0x1p62)
        return false;
    *bytes = (uint64_t)size;
    return !*text || strcasecmp(text, "b") == 0 || strcasecmp(text, "ib") == 0;
}

struct label units_count(uint64_t count)
{
    char digits[24];
    int size = snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct label figure = {{0}};
    for (int from = 0, to = 0; from < size; from++) {
        if (from && (size - from) % 3 == 0)
            figure.text[to++] = ',';
        figure.text[to++] = digits[from];
    }
    return figure;
}

struct label units_duration(double seconds)
{
    struct label figure;
    unsigned whole = (unsigned)MIN(seconds + 0.5, 4e9);
    if (seconds < 0.9995)
        snprintf(figure.text, sizeof figure.text, "%.0f ms", seconds * 1e3);
    else if (seconds < 59.95)
        snprintf(figure.text, sizeof figure.text, "%.1f s", seconds);
    else if (whole < 3600)
        snprintf(figure.text, sizeof figure.text, "%u min %02u s", whole / 60, whole % 60);
    else
        snprintf(figure.text, sizeof figure.text, "%u h %02u min", whole / 3600, whole / 60 % 60);
    return figure;
}

struct label units_chance(double chance)
{
    struct label figure;
    double odds = 1 / MAX(chance, 1e-18);
    uint64_t scale = 1;
    while (odds >= 100 * (double)scale)
        scale *= 10;
    uint64_t rounded = (uint64_t)(odds / (double)scale + 0.5) * scale;
    if (rounded < 1000000)
        snprintf(figure.text, sizeof figure.text, "1 in %.7s", units_count(rounded).text);
    else
        snprintf(figure.text, sizeof figure.text, "1 in %g %s",
                 (double)rounded / (rounded < 1000000000 ? 1e6 : 1e9),
                 rounded < 1000000000 ? "M" : "G");
    return figure;
}

struct label units_size(uint64_t bytes)
{
    struct label figure;
    bool large = bytes >= 1000 << 20;
    snprintf(figure.text, sizeof figure.text, "%.3g %s", (double)bytes / (large ? 0x1p30 : 0x1p20),
             large ? "GiB" : "MiB");
    return figure;
}

struct label units_date(time_t time)
{
    struct label label = {0};
    struct tm parts;
    if (gmtime_r(&time, &parts))
        strftime(label.text, sizeof label.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return label;
}

struct label units_minute(struct label date)
{
    date.text[strlen("YYYY-MM-DDThh:mm")] = '\0';
    char *separator = strchr(date.text, 'T');
    if (separator)
        *separator = ' ';
    return date;
}
