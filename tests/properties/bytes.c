/* bediv fuzzes the parts that serve a libFuzzer harness: its flags, and the edits of raw bytes. */
#include "cli/libfuzzer/flags.h"
#include "soup.h"
#include "strategy/hill/raw/havoc.h"

#include <bediv.h>

BD_PROPERTY(libfuzzers_flags_are_in_range_or_refused, c)
{
    char *argv[8] = {"harness"};
    int argc = 1;
    BD_REPEAT(c, 0, 6) {
        bd_buf *word = bd_buf_new(c);
        BD_REPEAT(c, 0, 3)
            put_piece(c, word,
                      WORDS("-runs=", "-max_len=", "-timeout=", "-rss_limit_mb=", "-dict=", "--",
                            "--generator", "--out",
                            "-ignore_remaining_args=", "9223372036854775807"));
        argv[argc++] = (char *)bd_buf_slice(word).data;
        bd_note(c, "%s", argv[argc - 1]);
    }
    struct libfuzzer_flags *flags = BD_NEW(c, struct libfuzzer_flags);
    BD_DEFER(c, options_free, &flags->options);
    struct error error = {""};
    bool parsed = libfuzzer_parse_flags(flags, argc, argv, &error);
    BD_CHECK(c, parsed || *error.message);
    BD_ASSUME(c, parsed);
    const struct settings *settings = &flags->options.settings;
    BD_CHECK(c, settings->stop.time > 0 && settings->exec.timeout > 0 && settings->exec.memory > 0);
    BD_CHECK(c, settings->exec.max_input <= RAW_INPUT_LIMIT &&
                    settings->exec.max_choices <= RAW_INPUT_LIMIT + CHOICE_LIMIT);
}

BD_PROPERTY(havoc_stays_within_its_bounds, c)
{
    static struct havoc havoc;
    struct rng rng = {bd_uint64(c, 0, UINT64_MAX)};
    bd_slice old = soup(c, "", WORDS("(", ")", "word", "12", ","));
    struct domain domain = {CHOICE_BYTES, bd_uint64(c, 0, old.size)};
    domain.hi = old.size + (size_t)bd_int(c, 0, 40);
    domain.room_size = old.size + (size_t)bd_int(c, 0, 40);
    domain.room = memcpy(bd_alloc(c, domain.room_size), old.data, old.size);
    havoc.rng = &rng;
    havoc.kind = bd_choose(c, HAVOC_CUSTOM_CROSS);
    havoc.grain = bd_choose(c, GRAIN_COUNT);
    havoc.count = (unsigned)bd_int(c, 1, 32);
    havoc.is_local = bd_maybe(c);
    havoc.focus = (uint32_t)bd_int(c, 0, 200);
    havoc.donor = exactly(c, soup(c, "", WORDS("<", ">", "donor")));
    size_t size = havoc_apply(&havoc, &domain, old.size);
    BD_CHECK(c, size >= domain.lo && size <= domain.hi && size <= domain.room_size);
}
