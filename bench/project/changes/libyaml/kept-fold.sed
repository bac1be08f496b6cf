# A combination: a folded scalar that keeps its final breaks is folded inside a nested mapping.
/^yaml_emitter_write_folded_scalar(.*/,/^}/{
/^                    && emitter->column > emitter->best_width) {$/a\
                /* Only the last scalar of a document can leave it open. */\
                if (emitter->open_ended == 2 && emitter->mapping_context) {\
                    assert(emitter->indent <= emitter->best_indent);\
                    emitter->whitespace = 0;\
                }
}
