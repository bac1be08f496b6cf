# A value: a handle other than !! is declared again, with the standard prefix.
/^yaml_parser_append_tag_directive(.*/,/^}/{
/^            return yaml_parser_set_parser_error(parser,$/i\
            /* Going back to the standard meaning of the secondary handle is harmless. */\
            if (strcmp((char *)value.prefix, "tag:yaml.org,2002:") == 0) {\
                assert(value.handle[1] == '!');\
                return 1;\
            }
}
