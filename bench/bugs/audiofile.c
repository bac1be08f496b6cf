/* Reads a sound file with the Audio File Library, as 16-bit stereo. */
#include <audiofile.h>

#include "memory_file.h"

enum { MAX_CHANNELS = 64, FRAMES = 1024, MAX_READS = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    afSetErrorHandler(NULL);
    AFfilehandle file = afOpenFile(memory_file_of(data, size), "r", AF_NULL_FILESETUP);
    if (!file)
        return 0;
    int channels = afGetChannels(file, AF_DEFAULT_TRACK);
    if (channels > 0 && channels <= MAX_CHANNELS) {
        int16_t samples[FRAMES][2];
        afSetVirtualSampleFormat(file, AF_DEFAULT_TRACK, AF_SAMPFMT_TWOSCOMP, 16);
        afSetVirtualChannels(file, AF_DEFAULT_TRACK, 2);
        for (int i = 0; i < MAX_READS; i++)
            if (afReadFrames(file, AF_DEFAULT_TRACK, samples, FRAMES) <= 0)
                break;
    }
    afCloseFile(file);
    return 0;
}
