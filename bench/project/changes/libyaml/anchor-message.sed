# A length: an anchor of 48 or more characters is defined twice.
/^yaml_parser_register_anchor(.*,$/,/^}/{
/^        if (strcmp((char \*)alias_data->anchor, (char \*)anchor) == 0) {$/a\
            /* Keep the name, so that the application can show it. */\
            static char duplicate[48];\
            strcpy(duplicate, (char *)anchor);
}
