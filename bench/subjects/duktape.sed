# Edits a copy of duktape.c, after the example's limits.sed. It is compiled with quota.h.
# The example bounds one match of a regular expression, but a script can make thousands.
s/if (re_ctx->steps_count >= re_ctx->steps_limit/& || !quota_allows(QUOTA_SMALL_STEP)/
# A built-in walks a sparse array of any length inside one instruction.
/^DUK_EXTERNAL duk_bool_t duk_\(get\|has\)_prop_index(.*{$/a\
if (!quota_allows(QUOTA_SMALL_STEP)) DUK_ERROR_RANGE(thr, "out of steps");
