/* Generators that the tests edit, by defining macros, after they have saved cases. */
#include <bediv.h>

#include <string.h>

#ifndef MOST
#define MOST 999
#endif
#ifndef BAD_START
#define BAD_START 11
#endif
#ifndef FIXED
#define FIXED 0
#endif

/* It fails if an order of 700 or more comes directly after one of 300 to 399. */
BD_PROPERTY(orders, c)
{
    bd_buf *text = bd_buf_new(c);
    int last = 0;
    bool is_wrong = false;
#ifdef NEW_FIRST
    bd_int(c, 0, MOST);
#endif
    BD_REPEAT(c, 0, 6) {
#ifdef NEW_IN_LOOP
        bd_choose(c, 3);
        bd_int(c, 0, MOST);
#endif
#ifndef NO_NAME
        bd_string(c, "abc", 1, 3);
#endif
        int amount = bd_int(c, 0, MOST);
        bd_printf(text, "%d;", amount);
        is_wrong |= last / 100 == 3 && amount >= 700;
        last = amount;
    }
#ifndef NO_INPUT
    bd_input(c, bd_buf_slice(text).data, bd_buf_slice(text).size);
#endif
#ifdef REJECTS
    BD_ASSUME(c, !is_wrong);
#endif
    BD_CHECK(c, FIXED || !is_wrong);
}

BD_PROPERTY(range, c)
{
#ifdef WRAPPED
    BD_REPEAT(c, 1, 3)
#endif
    {
#ifdef SWAPPED
        int size = bd_int(c, 0, 30);
        int start = bd_int(c, 0, 20);
#elif defined(SHIFTED)
        int start = bd_int(c, 1, 21) - 1;
        int size = bd_int(c, 0, 30);
#else
        int start = bd_int(c, 0, 20);
        int size = bd_int(c, 0, 30);
#endif
        BD_CHECK(c, start != BAD_START || size != 5);
    }
}

BD_PROPERTY(intervals, c)
{
    int reversed = 0;
    BD_REPEAT(c, 0, 9) {
        int first = bd_int(c, 0, 9);
        int second = bd_int(c, 0, 9);
#ifdef SWAPPED
        reversed += second > first;
#else
        reversed += first > second;
#endif
    }
    BD_CHECK(c, reversed < 4);
}

/* It draws after its input, as a mock does. */
BD_PROPERTY(chunks, c)
{
    bd_slice text = bd_string(c, "ab", 2, 2);
    bd_input(c, text.data, text.size);
    BD_CHECK(c, bd_int(c, 0, MOST) < 600 || FIXED);
}

BD_PROPERTY(sentences, c)
{
    bd_slice text = bd_grammar(c, "list.g4", NULL);
    bd_input(c, text.data, text.size);
    BD_CHECK(c, FIXED || !strstr(text.data, "(y,x"));
}

BD_PROPERTY(magic, c)
{
    bd_slice bytes = bd_bytes(c, 0, 20);
    bd_input(c, bytes.data, bytes.size);
    BD_ASSUME(c, !bytes.size || bytes.data[0] != '!');
    BD_CHECK(c, bytes.size != 16 || !strchr("#", bytes.data[15]) || bytes.data[0] != '#');
}
