/* Under -fsanitize=fuzzer, bediv-cc has the linker look for LLVMFuzzerTestOneInput in every
 * archive. A program that calls LLVMFuzzerRunDriver has none, and then this member of the last one
 * stands in. It is never called. */
#include "base/base.h"

EXPORTED int bd_impl_no_harness(const uint8_t *data, size_t size);

int bd_impl_no_harness(const uint8_t *data, size_t size)
{
    (void)data, (void)size;
    return 0;
}

EXPORTED __attribute__((weak, alias("bd_impl_no_harness"))) int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
