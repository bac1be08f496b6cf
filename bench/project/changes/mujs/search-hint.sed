# A count: lastIndexOf finds its value eight or more places before where it started.
/^static void Ap_lastIndexOf(/,/^}/{
/^\t\t\t\tjs_pushnumber(J, k);$/i\
\t\t\t\t/* count hits by distance, to choose the size of a future lookup window */\
\t\t\t\tstatic int hits[8];\
\t\t\t\tassert(from - k < (int)nelem(hits));\
\t\t\t\t++hits[from - k];
}
