/* Fixes the time zone for the JavaScript engines. */
#ifndef ZONE_H
#define ZONE_H

#include <stdlib.h>
#include <time.h>

/* Dates take the same paths on every machine. No script is then the first to read the zone. */
static inline void zone_use_utc(void)
{
    setenv("TZ", "UTC0", 1);
    tzset();
}

#endif
