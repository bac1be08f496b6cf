# Edits a copy of njs's sources, which are compiled with quota.h.
# Each instruction is a step, and each look at an element of a sparse array a small one.
s|^    #define BREAK  .*|#define BREAK pc += ret; if (!quota_allows(QUOTA_STEP)) { njs_memory_error(vm); goto error; } NEXT|
/^njs_value_property_i64(/,/^{/s|^{|{ if (!quota_allows(QUOTA_SMALL_STEP)) return NJS_ERROR;|
/^njs_memalign(size_t/,/^{/s|^{|{ if (size > 256 << 10 \|\| !quota_allows(QUOTA_STEP)) return NULL;|
# Stop the clock and the dice.
s|^    gettimeofday(&tv, NULL);|tv = (struct timeval){.tv_sec = 1000000000};|
s|njs_random(&vm->random)|1234567890|
