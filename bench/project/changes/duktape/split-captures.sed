# A count: `split` reaches its limit among a match's captures, with more than three of them left.
/^DUK_INTERNAL duk_ret_t duk_bi_string_prototype_split(.*{$/,/^}/{
/^\t\t\t\tif (arr_idx >= limit) {$/a\
\t\t\t\t\t/* Keep the captures that the limit cuts off, for the debugger. */\
\t\t\t\t\tstatic duk_tval cut_off[3];\
\t\t\t\t\tduk_tval *tv_caps = DUK_HOBJECT_A_GET_BASE(thr->heap, duk_known_hobject(thr, 4));\
\t\t\t\t\tmemcpy(cut_off, tv_caps + i + 1, (len - i - 1) * sizeof(duk_tval));
}
