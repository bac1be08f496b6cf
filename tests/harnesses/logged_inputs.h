/* Appends inputs to the file that $INPUTS names, each as a size on a line and then its bytes. With
 * LOG_EACH_INPUT, every call of bd_input does so. */
#ifndef LOGGED_INPUTS_H
#define LOGGED_INPUTS_H

#include <bediv.h>

#include <stdio.h>
#include <stdlib.h>

static inline void log_input(const void *data, size_t size)
{
    FILE *log = getenv("INPUTS") ? fopen(getenv("INPUTS"), "ab") : NULL;
    if (!log)
        return;
    fprintf(log, "%zu\n", size);
    fwrite(data, 1, size, log);
    fclose(log);
}

#ifdef LOG_EACH_INPUT
#define bd_input(c, data, size) (bd_input(c, data, size), log_input(data, size))
#endif

#endif
