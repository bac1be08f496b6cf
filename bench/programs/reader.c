/* It does next to nothing with its input, so a run costs only what the fuzzer makes it cost. */
#include <stdio.h>

int main(int argc, char **argv)
{
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (file && getc(file) == 'a')
        puts("a");
    return 0;
}
