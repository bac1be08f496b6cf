/* Generates a well-formed PNG file, of any colour type and bit depth. */
#ifndef GENERATOR_H
#define GENERATOR_H

#include <bediv.h>

bd_slice generate_png(bd_case *c);

#endif
