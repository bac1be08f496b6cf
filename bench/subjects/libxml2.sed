# Edits a copy of libxml2's sources.
# Which half of this test fails depends on the order of two blocks in memory, so make it one test.
s|if ((str >= &pool->array\[0\]) && (str <= pool->free))|if ((size_t)str - (size_t)pool->array <= (size_t)(pool->free - pool->array))|
