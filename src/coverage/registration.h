/* The engine's end of hooks/hooks.h. It is apart from the modules, which a whole program links too,
 * so that such a program registers nothing when it runs alone. */
#ifndef BEDIV_COVERAGE_REGISTRATION_H
#define BEDIV_COVERAGE_REGISTRATION_H

/* The hooks' references are weak. So whoever measures this process takes the file from the archive
 * by this name. */
extern const char registration_anchor;

#endif
