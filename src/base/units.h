/* Parses and formats durations, sizes and counts as people write them. */
#ifndef BEDIV_BASE_UNITS_H
#define BEDIV_BASE_UNITS_H

#include "base/base.h"

#include <time.h>

/* "90" (seconds), "250ms", "1.5s", "5m", "1h30m", "2d". */
bool units_parse_duration(const char *text, double *seconds);

/* "512M", "2G", "2GiB", "1.5gb". A unit is needed, and all are powers of 1024. */
bool units_parse_size(const char *text, uint64_t *bytes);

/* Returned by value, so that several fit in one call of printf. */
struct label {
    char text[32];
};

struct label units_count(uint64_t count);     /* 1,234,567 */
struct label units_duration(double seconds);  /* 250 ms, 4.2 s, 3 min 05 s, 2 h 10 min */
struct label units_chance(double chance);     /* 1 in 40, 1 in 12,000, 1 in 3.5 M */
struct label units_size(uint64_t bytes);      /* 512 MiB */
struct label units_date(time_t time);         /* 2026-03-01T02:30:00Z, which sorts as text */
struct label units_minute(struct label date); /* 2026-03-01 02:30 */

#endif
