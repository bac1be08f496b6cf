/* Reads a sound file with SoX, which tells its format from its first bytes. It converts the sound
 * to WAV or AIFF, by whether the size is even, and throws the result away. */
#include <sox.h>

#include "memory_file.h"

enum { SAMPLES = 2048, MAX_READS = 16 };

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    if (sox_init() != SOX_SUCCESS)
        abort();
    sox_get_globals()->verbosity = 0;
    return 0;
}

static void convert(sox_format_t *in, sox_format_t *out)
{
    /* A read must be of whole frames. */
    sox_sample_t samples[SAMPLES];
    size_t count = SAMPLES - SAMPLES % in->signal.channels;
    for (int i = 0; count > 0 && i < MAX_READS; i++) {
        count = sox_read(in, samples, count);
        sox_write(out, samples, count);
        count -= count % in->signal.channels;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sox_format_t *in = sox_open_read(memory_file_of(data, size), NULL, NULL, NULL);
    if (!in)
        return 0;
    sox_format_t *out =
        sox_open_write("/dev/null", &in->signal, NULL, size % 2 ? "aiff" : "wav", NULL, NULL);
    if (out) {
        convert(in, out);
        sox_close(out);
    }
    sox_close(in);
    return 0;
}
