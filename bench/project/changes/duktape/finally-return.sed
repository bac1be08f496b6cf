# A combination: a function that native code called returns through `finally`, and its result is an
# object with no prototype.
/^DUK_LOCAL.* duk__handle_op_endfin(/,/^}/{
/^\t\treturn 1; \/\* exit executor \*\/$/i\
\t\t/* The native caller is about to look up inherited properties of the result. */\
\t\tduk_hobject *h_res = duk_get_hobject(thr, -1);\
\t\tif (h_res != NULL && DUK_HOBJECT_HAS_ARRAY_PART(DUK_HOBJECT_GET_PROTOTYPE(thr->heap, h_res))) {\
\t\t\tduk_hobject_compact_props(thr, DUK_HOBJECT_GET_PROTOTYPE(thr->heap, h_res));\
\t\t}
}
