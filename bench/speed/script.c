/* Runs a script in Duktape, and prints the seconds that it took. Under bediv-cc it is a property,
 * so that it runs as a worker would have it. */
#include "../lib/shared.h"

#include <duktape.h>

#include <stdio.h>

static double time_script(void)
{
    static char source[1 << 16];
    const char *path = getenv("SCRIPT");
    FILE *file = path ? fopen(path, "r") : NULL;
    if (!file || !fread(source, 1, sizeof source - 1, file))
        abort();
    fclose(file);
    duk_context *context = duk_create_heap_default();
    double start = seconds_now();
    if (duk_peval_string(context, source) != 0)
        abort();
    double seconds = seconds_now() - start;
    duk_destroy_heap(context);
    return seconds;
}

#ifdef AS_PROPERTY
#include <bediv.h>

BD_PROPERTY(script, c)
{
    bd_note(c, "%f", time_script());
}
#else
int main(void)
{
    printf("%f\n", time_script());
    return 0;
}
#endif
