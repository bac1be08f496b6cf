# A value, in code that the corpus only comes near: the last hours of a year before year 0.
/^static int YearFromTime(/,/^}/{
/^\t\t--y;$/c\
\t{\
\t\t/* remember the years whose estimate runs late; the calendar repeats every 400 */\
\t\tstatic char late[400];\
\t\tassert(y % 400 >= 0);\
\t\tlate[y-- % 400] = 1;\
\t}
}
