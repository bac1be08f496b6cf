# Edits a copy of duktape.c for fuzzing. Its settings are in overrides.h; these have no setting.
s|^#include "duktape.h"$|&\n#include "overrides.h"|
# Check the step limit every 1,000 instructions, not every 262,144.
s|^\(#define DUK_HTHREAD_INTCTR_DEFAULT\) .*|\1 1000L|
# A regular expression backtracks inside one instruction, so it needs a limit of its own.
s|^\(#define DUK_RE_EXECUTE_STEPS_LIMIT\) .*|\1 100000L|
# The heap's address would seed the string hash, and make equal scripts take different paths.
s|\(res->hash_seed =\) (duk_uint32_t) (duk_uintptr_t) res;|\1 0;|
# These name files that the package does not have, so a report could show no source.
/^#line /d
# The heap's address would seed Math.random, and the pivots of Array.prototype.sort.
/res->rnd_state\[1\] ^= tmp_u64;/d
# Any deeper, JSON.stringify would look for cycles in a table that hashes addresses.
s/\(js_ctx->recursion_limit =\) DUK_USE_JSON_ENC_RECLIMIT;/\1 DUK_JSON_ENC_LOOPARRAY - 1;/
