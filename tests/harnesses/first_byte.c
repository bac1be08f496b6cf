/* A libFuzzer harness that crashes on an input that starts with BAD, if that is defined. */
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static volatile int sink;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size)
        sink = data[0];
#ifdef BAD
    if (size && data[0] == BAD)
        abort();
#endif
    return 0;
}
