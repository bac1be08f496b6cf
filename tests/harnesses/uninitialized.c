/* For MemorySanitizer. Only the properties whose names start with reads_ use what was never
 * written. The others use all that bediv hands them. */
#include <bediv.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile int sink;

/* It leaves the stack poisoned for bediv's next call. */
__attribute__((noinline)) static void poison_stack(void)
{
    char unused[16 << 10];
    __asm__ volatile("" : : "r"(unused));
}

static void use(const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        if (((const char *)data)[i] == 'x')
            sink++;
    poison_stack();
}

static void use_text(bd_slice text)
{
    use(text.data, text.size + 1);
    sink += strcmp(text.data, "keyword") == 0;
}

static void use_deferred(void *text)
{
    use(text, strlen(text));
}

BD_PROPERTY(draws, c)
{
    static const char *const words[] = {"one", "two"};
    use(&(int){bd_int(c, -5, 5)}, sizeof(int));
    use(&(double){bd_double(c, 0, 1)}, sizeof(double));
    use(&(bool){bd_maybe(c)}, sizeof(bool));
    use(BD_PICK(c, words), 4);
    use_text(bd_string(c, "abc", 0, 40));
    use_text(bd_regex(c, "^[[:alpha:]_]+(,\\d|.){0,9}$"));
    use_text(bd_utf8(c, 0, 40));
    bd_slice bytes = bd_bytes(c, 0, 5000);
    use(bytes.data, bytes.size);
    use(BD_NEW(c, long), sizeof(long));
    bd_buf *buf = bd_buf_new(c);
    BD_REPEAT(c, 0, 30) {
        poison_stack();
        bd_printf(buf, "%d %s", bd_int(c, 0, 1000), "and");
    }
    bd_slice text = bd_buf_slice(buf);
    use_text(text);
    bd_input(c, text.data, text.size);
    bd_note(c, "%s", text.data);
    BD_DEFER(c, use_deferred, (void *)text.data);
    BD_ASSUME(c, text.size != 5);
    BD_CHECK_EQ(c, text.data, text.data);
}

BD_PROPERTY(generators, c)
{
    poison_stack();
    use_text(bd_json(c, NULL));
    use_text(bd_xml(c, NULL));
    use_text(bd_js(c, NULL));
}

BD_PROPERTY(forks, c)
{
    bd_slice text = bd_string(c, "xy", 0, 9);
    poison_stack();
    if (fork() == 0) {
        use_text(text);
        _exit(0);
    }
    wait(NULL);
}

static int *unwritten(bd_case *c)
{
    int *volatile block = malloc(sizeof *block);
    BD_DEFER(c, free, block);
    return block;
}

BD_PROPERTY(reads_in_a_branch, c)
{
    bd_slice bytes = bd_bytes(c, 0, 100);
    if (bytes.size >= 6 && memcmp(bytes.data, "secret", 6) == 0)
        use(unwritten(c), 1);
    if (bytes.size >= 7 && memcmp(bytes.data, "secreT!", 7) == 0)
        use_text((bd_slice){(const char *)unwritten(c), 1});
}

BD_PROPERTY(reads_in_a_check, c)
{
    int number = bd_int(c, 0, 1000);
    BD_CHECK_EQ(c, number < 17 ? 0 : *unwritten(c) & number, 0); // NOLINT(clang-analyzer-core.*)
}

BD_PROPERTY(reads_in_the_c_library, c)
{
    if (bd_int(c, 0, 1000) >= 17)
        sink = (int)write(STDERR_FILENO, unwritten(c), 1);
}
