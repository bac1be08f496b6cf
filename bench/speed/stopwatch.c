/* Times a libFuzzer harness under any fuzzer. It is linked with --wrap=LLVMFuzzerTestOneInput. */
#include "../lib/shared.h"

// NOLINTBEGIN(bugprone-reserved-identifier)
int __real_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int __wrap_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static struct stopwatch *stopwatch;

__attribute__((constructor)) static void open_stopwatch(void)
{
    stopwatch = stopwatch_open();
}

int __wrap_LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    double start = stopwatch_start(stopwatch);
    int result = __real_LLVMFuzzerTestOneInput(data, size);
    stopwatch_stop(stopwatch, start);
    return result;
}
// NOLINTEND(bugprone-reserved-identifier)
