# Builds libraries as their authors released them, without Debian's later fixes, under
# AddressSanitizer. ../lib/fuzzers.mk has the variables. A target is a subject, `all`, or `replays`,
# which builds each subject again after every patch that changes it.
SUITE = bugs
include ../lib/fuzzers.mk
FLAGS += -fsanitize=address -fno-omit-frame-pointer

SUBJECTS = audiofile libpng sdl sox

all: $(SUBJECTS)

# Each subject X has a harness X.c, and these. Their paths start from the top of its source.
#
#   package-X    Debian's source package, if that is not X, and suite-X its release of Debian
#   files-X      patterns for the library's sources, and without-X for those to leave out
#   setup-X      commands that write what its `configure` would
#   flags-X      what it and the harness are compiled with, and link-X what they are linked with
#   cxx-flags-X  what only its C++ is compiled with
#   seeds-X      commands that write the seeds into the current folder
#   words-X      the project's dictionary, if it has one
S = $(SOURCES)/$(or $(package-$*),$*)
D = $(COMPILED)/$*.d
# $(call defines,NAMES) prints a header.
defines = printf '\#define %s 1\n' $(1)

# Its assertions would end a run before several of the faults.
files-audiofile = $(foreach folder,. alac modules,libaudiofile/$(folder)/*.c libaudiofile/$(folder)/*.cpp)
without-audiofile = %/UT_RebufferModule.cpp
setup-audiofile = $(call defines,HAVE_FCNTL_H HAVE_UNISTD_H) >config.h
flags-audiofile = -I. -Ilibaudiofile -DNDEBUG
cxx-flags-audiofile = -std=gnu++98
seeds-audiofile = $(CURDIR)/../lib/write-tones pcm16.wav ima-adpcm.wav ms-adpcm.wav pcm24.aiff ulaw.au pcm16.caf

package-libpng = libpng1.6
files-libpng = png*.c
without-libpng = pngtest.c
setup-libpng = cp scripts/pnglibconf.h.prebuilt pnglibconf.h
flags-libpng = -I. -DPNG_ARM_NEON_OPT=0
link-libpng = -lz
seeds-libpng = cp $(patsubst %,$(S)/contrib/pngsuite/%.png,basn0g01 basn2c16 basn3p04 basn4a08 \
	ibasn6a08 ftbbn3p08) .
words-libpng = contrib/oss-fuzz/png.dict

package-sdl = libsdl1.2
files-sdl = src/*.c $(patsubst %,src/%/*.c,audio cpuinfo events file stdlib thread thread/generic \
	timer timer/dummy video)
setup-sdl = ln -s include SDL && $(call defines,STDC_HEADERS SDL_HAS_64BIT_TYPE \
	$(patsubst %,SDL_%_DISABLED,CDROM JOYSTICK LOADSO THREADS TIMERS) $(addprefix HAVE_,CALLOC CTYPE_H \
	FREE LIBC MALLOC MEMCMP MEMCPY MEMMOVE MEMSET QSORT REALLOC STDINT_H STDIO_H STRLEN STRNCMP)) \
	>SDL/SDL_config.h
flags-sdl = -I. -Iinclude
seeds-sdl = $(CURDIR)/../lib/write-tones pcm16.wav ima-adpcm.wav ms-adpcm.wav && cp $(S)/test/icon.bmp .

# It is built with no code for devices, plug-ins, pipes or URLs, and with the system's GSM codec, as
# in Debian.
suite-sox = trixie
files-sox = src/*.c lpc10/*.c
without-sox = src/example% src/win32% $(patsubst %,src/%.c,alsa amr-nb amr-wb ao caf coreaudio fap \
	flac ladspa mat4 mat5 mp3 opus oss paf pulseaudio pvf sd2 sndfile sndio sox sox_sample_test \
	spectrogram sunaudio vorbis w64 waveaudio wavpack xi)
setup-sox = { echo '\#define PACKAGE_VERSION ""'; $(call defines,$(addprefix HAVE_,BYTESWAP_H FENV_H \
	FSEEKO GSM INTTYPES_H LPC10 LRINT MKSTEMP STDINT_H STRCASECMP STRING_H STRINGS_H SYS_STAT_H \
	SYS_TYPES_H UNISTD_H VSNPRINTF)); } >src/soxconfig.h
flags-sox = -Isrc -DEXTERNAL_GSM
link-sox = -lgsm
seeds-sox = for name in tone.aiff tone.au tone.hcom tone.sox tone.sph tone.voc tone.wav \
	'-e ima-adpcm ima.wav' '-e ms-adpcm ms.wav' '-e gsm-full-rate gsm.wav'; do \
	sox -V1 -R -r 8000 -n -b 16 $$name synth 0.02 sine 440 || exit; done

# ---- Rules ----

$(SUBJECTS): %: $(OUT)/% $(INPUTS)/%

$(SOURCES)/%:
	../lib/fetch-source $* $@ $(suite-$*)

compile = $(MAKE) -C $(D) -f $(CURDIR)/library.mk --no-print-directory CC='$(COMPILER)' \
	CXX='$(COMPILER_CXX) $(cxx-flags-$*)' FLAGS='$(FLAGS) $(flags-$*)' HARNESS=$(CURDIR)/$*.c \
	FILES='$(files-$*)' WITHOUT='$(without-$*)'
link = $(COMPILER_CXX) -fsanitize=fuzzer -fsanitize=address $(D)/harness.o $(D)/library.a $(link-$*) -lm -lpthread

# A fetched source has Debian's patches applied, and lists them.
PATCHES = $(S)/.pc/applied-patches
define unpatch
rm -rf $(D) $(COMPILED)/$*.constants && mkdir -p $(COMPILED) && cp -a $(S) $(D)
cd $(D) && for name in $$(tac $(PATCHES)); do patch -sfR -p1 <debian/patches/$$name || exit; done
cd $(D) && $(or $(setup-$*),:)
endef

$(COMPILED)/%.d/library.a: %.c | $$(S)
	$(unpatch)
	+$(compile)

$(SUBJECTS:%=$(OUT)/%): $(OUT)/%: $(COMPILED)/%.d/library.a $(RELINK)
	mkdir -p $(@D)
	$(link) -o $@

$(SUBJECTS:%=$(INPUTS)/%): $(INPUTS)/%: | $$(S)
	rm -rf $@.new && mkdir -p $@.new/seeds
	cd $@.new/seeds && $(seeds-$*)
	$(if $(words-$*),cp $(S)/$(words-$*) $@.new/words)
	mv $@.new $@

replays:
	$(MAKE) BUILD='$(ROOT)' FUZZER=libfuzzer NAME=replays $(SUBJECTS:%=%.series)

$(SUBJECTS:%=%.series): %: $(OUT)/%

# Each line of X.series is a patch, whose build is X.LINE. X.0 has none of them.
$(OUT)/%.series: %.c | $$(S)
	$(unpatch)
	+$(compile) && $(link) -o $(OUT)/$*.0
	+set -e; last=0; : >$@.new; for name in $$(cat $(PATCHES)); do \
		patch -sf -p1 -d $(D) <$(S)/debian/patches/$$name; \
		$(compile); \
		if [ $(D)/library.a -nt $(OUT)/$*.$$last ]; then \
			last=$$((last + 1)); $(link) -o $(OUT)/$*.$$last; echo $$name >>$@.new; \
		fi; \
	done
	mv $@.new $@

.PHONY: all replays $(SUBJECTS) $(SUBJECTS:%=%.series)
