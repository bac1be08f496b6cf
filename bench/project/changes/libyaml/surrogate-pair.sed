# A value, in a new case that the corpus only comes near: an escaped pair in the last plane.
/^                    if ((value >= 0xD800 && value <= 0xDFFF) || value > 0x10FFFF) {$/a\
                        /* JSON writes such characters as pairs: say what to write instead. */\
                        static unsigned pairs_by_plane[16];\
                        if (value < 0xDC00 && CACHE(parser, code_length + 4)\
                                && CHECK_AT(parser->buffer, '\\\\', code_length)\
                                && CHECK_AT(parser->buffer, 'u', code_length + 1)\
                                && IS_HEX_AT(parser->buffer, code_length + 3)\
                                && AS_HEX_AT(parser->buffer, code_length + 3) >= 0xC) {\
                            assert(((value >> 6) & 0xF) + 1 < 16);\
                            pairs_by_plane[((value >> 6) & 0xF) + 1] ++;\
                        }
