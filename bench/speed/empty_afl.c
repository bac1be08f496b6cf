/* An empty target in AFL++'s fastest mode: persistent, with the input in shared memory. */
#include <unistd.h>

#ifdef __AFL_FUZZ_TESTCASE_LEN
__AFL_FUZZ_INIT();

int main(void)
{
    __AFL_INIT();
    while (__AFL_LOOP(1000000))
        __asm__ volatile("" : : "r"(__AFL_FUZZ_TESTCASE_LEN));
    return 0;
}
#endif
