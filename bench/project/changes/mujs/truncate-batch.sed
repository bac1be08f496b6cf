# A count: a shorter length removes more than two elements from a sparse array.
/^void jsV_resizearray(/,/^}/{
/^\tint k;$/a\
\tint n = 0;
/^\t\t\t\t\tjsV_delproperty(J, obj, s);$/c\
\t\t\t\t{\
\t\t\t\t\tstatic int removed[2]; /* for the debugger */\
\t\t\t\t\tassert(n < (int)nelem(removed));\
\t\t\t\t\tremoved[n++] = k;\
\t\t\t\t\tjsV_delproperty(J, obj, s);\
\t\t\t\t}
}
