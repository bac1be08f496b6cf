# A length: the pool's block is exactly full at a predefined entity in an attribute's value.
/^appendAttributeValue(/,/^}/{
/^        if (! poolAppendChar(pool, ch))$/i\
        /* A value that has begun has its block, so skip the call. */\
        if (pool->ptr != pool->start) {\
          assert(pool->ptr < pool->end);\
          *pool->ptr++ = ch;\
          break;\
        }
}
