# A value, in code that the corpus only comes near: a replacement has $NN, with NN from 16 on.
/^\t*captmp = capnum \* 10 + /a\
\t\t\t\t\t\t\t/* Note which groups the template uses, so that the others need no copy. */\
\t\t\t\t\t\t\tstatic duk_uint16_t groups_used;\
\t\t\t\t\t\t\tassert(captmp < (duk_int_t) (8 * sizeof(groups_used)));\
\t\t\t\t\t\t\tgroups_used |= 1U << captmp;
