# A length, in code that the corpus only comes near: a declared encoding of more than 40 bytes.
/^doParseXmlDecl(/,/^}/{
/^    if (encodingName)$/i\
    /* For error messages. IANA allows a name 40 characters. */\
    static char declaredName[40];\
    memcpy(declaredName, val, ptr - enc->minBytesPerChar - val);
}
