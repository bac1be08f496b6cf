/* Runs a script in Duktape, and prints the seconds that it took. */
#include "shared.h"

#include <duktape.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    static char source[1 << 16];
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file || !fread(source, 1, sizeof source - 1, file))
        return 2;
    fclose(file);
    duk_context *context = duk_create_heap_default();
    double start = seconds_now();
    if (duk_peval_string(context, source) != 0) {
        fprintf(stderr, "%s\n", duk_safe_to_string(context, -1));
        return 1;
    }
    printf("%f\n", seconds_now() - start);
    duk_destroy_heap(context);
    return 0;
}
