/* The names of C++ types, enumerators and parameters, as a person would write them. */
#ifndef BEDIV_TYPED_NAMES_H
#define BEDIV_TYPED_NAMES_H

#include "base/view.h"

/* Adds the argument of a template that has only one, from its __PRETTY_FUNCTION__. */
void names_add_template_argument(struct text *out, const char *signature);

/* Adds one of a list of parameters, as the declaration of a variable. They count from 0. */
void names_add_parameter(struct text *out, const char *parameters, size_t number);

#endif
