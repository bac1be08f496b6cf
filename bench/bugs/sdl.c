/* Loads a WAV sound or a BMP image with SDL 1.2, and converts the image as for a screen. */
#include <stddef.h>
#include <stdint.h>

#include <SDL/SDL.h>

enum { MAX_SIDE = 1024 };

static void load_sound(SDL_RWops *source)
{
    SDL_AudioSpec format;
    Uint8 *samples = NULL;
    Uint32 bytes;
    if (SDL_LoadWAV_RW(source, 1, &format, &samples, &bytes))
        SDL_FreeWAV(samples);
}

static void load_image(SDL_RWops *source)
{
    SDL_Surface *image = SDL_LoadBMP_RW(source, 1);
    if (image && image->w <= MAX_SIDE && image->h <= MAX_SIDE) {
        SDL_Surface *screen =
            SDL_CreateRGBSurface(SDL_SWSURFACE, image->w, image->h, 32, 0xff0000, 0xff00, 0xff, 0);
        SDL_BlitSurface(image, NULL, screen, NULL);
        SDL_FreeSurface(screen);
    }
    SDL_FreeSurface(image);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* The loaders take any earlier error for their own. */
    SDL_ClearError();
    if (size > 0)
        (data[0] == 'B' ? load_image : load_sound)(SDL_RWFromConstMem(data, (int)size));
    return 0;
}
