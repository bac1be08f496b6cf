# A nesting: a recycled binding is too small for its URI, which is as long as the one that it
# shadows, and that one shadows another.
/^addBinding(/,/^}/{
/^      b->uriAlloc = len + EXPAND_SPARE;$/a\
      /* Nested declarations tend to grow evenly. Note for how many more there is room. */\
      static int spareLevels;\
      if (prefix->binding && prefix->binding->prevPrefixBinding)\
        spareLevels = EXPAND_SPARE / (len - prefix->binding->uriLen);\
      b->uriAlloc -= spareLevels < 0;
}
