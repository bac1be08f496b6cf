# Edits a copy of QuickJS's sources, which are compiled with quota.h.
# Ask the interrupt handler at every call and jump, and at every tenth step of a regular expression.
s|^\(#define JS_INTERRUPT_COUNTER_INIT\) .*|\1 1|
s|^\(#define INTERRUPT_COUNTER_INIT\) .*|\1 10|
# A built-in walks a sparse array of any length without asking it.
/^static int JS_TryGetPropertyInt64(.*)$/,/^{/s|^{|{ if (!quota_allows(QUOTA_SMALL_STEP)) { JS_ThrowInterrupted(ctx); *pval = JS_UNDEFINED; return -1; }|
/^\(static \)\?JSValue JS_GetProperty\(Int64\|Uint32\)(.*[^;]$/,/^{/s|^{|{ if (!quota_allows(QUOTA_SMALL_STEP)) { JS_ThrowInterrupted(ctx); return JS_EXCEPTION; }|
# Stop the clock, which also seeds Math.random.
s|gettimeofday(&tv, NULL);|tv = (struct timeval){.tv_sec = 1000000000};|
# Hashes of addresses would make equal scripts take different paths. Each look-up compares the
# addresses too, so a constant serves.
/^static uint32_t shape_initial_hash(/,/^{/s|^{|{ return 1;|
s|h = map_hash_pointer(.*, hash_bits);|h = 0;|
# Which half of this test holds depends on the order of two blocks in memory, so make it one test.
s/if (dst + len <= src || dst >= src + len) {/if ((size_t)dst - (size_t)src + len - 1 >= 2 * len - 1) {/
