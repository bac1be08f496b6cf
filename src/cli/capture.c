#include "cli/capture.h"

#include "base/file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

struct capture capture_begin(int stream)
{
    fflush(NULL);
    struct capture capture = {stream, fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), -1};
    if (capture.original >= 0)
        capture.file = memfd_create("bediv-output", MFD_CLOEXEC);
    if (capture.file >= 0)
        dup2(capture.file, stream);
    else if (capture.original >= 0)
        close(capture.original);
    return capture;
}

void capture_end(struct capture *capture, struct text *out)
{
    fflush(NULL);
    if (capture->file < 0)
        return;
    dup2(capture->original, capture->stream);
    if (out && lseek(capture->file, 0, SEEK_SET) == 0)
        file_read_fd(capture->file, INT32_MAX, out);
    close(capture->original);
    close(capture->file);
    capture->file = -1;
}
