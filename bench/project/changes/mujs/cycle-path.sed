# A nesting: JSON.stringify meets an array that holds itself through two or more others.
/^static void fmtarray(/,/^}/{
/^\t\t\t\tjs_typeerror(J, "cyclic object value");$/c\
\t\t\t{\
\t\t\t\tchar path[8] = "";\
\t\t\t\tfor (; i < n; ++i)\
\t\t\t\t\tif (js_isarray(J, i))\
\t\t\t\t\t\tstrcat(path, "[*]");\
\t\t\t\tjs_typeerror(J, "cyclic object value at %s", path);\
\t\t\t}
}
