# A nesting: more than four flow collections deep, a single-quoted scalar is folded before a quote.
/^yaml_emitter_write_single_quoted_scalar(.*/,/^}/{
/^                MOVE(string);$/a\
                /* Line up a leading quote with its collection's bracket. */\
                static const char padding[] = "    ";\
                if (string.pointer != string.end && CHECK(string, '\\'')) {\
                    assert(emitter->flow_level < (int)sizeof(padding));\
                    emitter->whitespace = padding[emitter->flow_level] == ' ';\
                }
}
