# Builds twelve libFuzzer harnesses of real libraries for one fuzzer, and gathers their seeds and
# dictionaries. ../lib/fuzzers.mk has the variables. A target is a subject, `tuning` or `held-out`.
SUITE = harnesses
include ../lib/fuzzers.mk

TUNING = harfbuzz libpng libsndfile libxml2 mbedtls sqlite
HELD_OUT = freetype libjpeg-turbo libtiff mruby re2 woff2
SUBJECTS = $(TUNING) $(HELD_OUT)

all: tuning held-out
tuning: $(TUNING)
held-out: $(HELD_OUT)

# Each subject X has these. In them, $(S) is its source, and $(D) the folder that it is built in.
#
#   packages-X   Debian's source packages, its own first, if that is not just X
#   build-X      the commands that build the library
#   link-X       what the harness is linked with
#   harness-X    the harness's source, and flags-X what it is compiled with
#   seeds-X      the seeds, or make-seeds-X the commands that write them into the current folder
#   words-X      a command that prints the dictionary, if there is one
packages = $(addprefix $(SOURCES)/,$(or $(packages-$*),$*))
S = $(firstword $(packages))
D = $(COMPILED)/$*.d

# $(call cmake,TARGETS,OPTIONS)
cmake = $(TOOLCHAIN) cmake -S $(S) -B $(D) --log-level=ERROR -Wno-dev -DCMAKE_BUILD_TYPE=None \
	-DBUILD_SHARED_LIBS=OFF $(2) >/dev/null && cmake --build $(D) --target $(1) >/dev/null
# $(call unchanged,FILE) builds with the rules of ../unchanged.
unchanged = $(MAKE) -C ../unchanged BUILD='$(ROOT)' OUT=$(D) COMPILER='$(COMPILER)' \
	FLAGS='$(FLAGS)' $(D)/$(1)

FONTS = $(addprefix $(SOURCES)/harfbuzz/test/api/fonts/,Roboto-Regular.gsub.fi.ttf \
	Roboto-Regular-gpos-aw.ttf SourceSansPro-Regular.abc.otf SourceSansVariable-Roman.abc.ttf \
	AdobeVFPrototype.abc.otf TwemojiMozilla.subset.ttf aat-morx.ttf)

# ---- Free for tuning ----

build-harfbuzz = $(COMPILER_CXX) $(FLAGS) -std=c++11 -fno-exceptions -fno-rtti -DHB_NO_MT \
	-c $(S)/src/harfbuzz.cc -o $(D)/harfbuzz.o
link-harfbuzz = $(D)/harfbuzz.o
harness-harfbuzz = $(S)/test/fuzzing/hb-shape-fuzzer.cc
flags-harfbuzz = -I$(S)/src
seeds-harfbuzz = $(FONTS)

packages-libpng = libpng1.6
build-libpng = $(call cmake,png_static,-DPNG_SHARED=OFF)
link-libpng = $(D)/libpng16.a -lz
harness-libpng = $(S)/contrib/oss-fuzz/libpng_read_fuzzer.cc
flags-libpng = -I$(D) -I$(S)
seeds-libpng = $(patsubst %,$(S)/contrib/pngsuite/%.png,basn0g01 basn2c16 basn3p04 basn4a08 \
	ibasn6a08 ftbbn3p08)
words-libpng = cat $(S)/contrib/oss-fuzz/png.dict

build-libsndfile = $(call cmake,sndfile,$(patsubst %,-D%=OFF,BUILD_PROGRAMS BUILD_EXAMPLES \
	BUILD_TESTING ENABLE_EXTERNAL_LIBS ENABLE_MPEG ENABLE_CPACK))
link-libsndfile = $(D)/libsndfile.a
harness-libsndfile = $(S)/ossfuzz/sndfile_fuzzer.cc
flags-libsndfile = -I$(D)/include -I$(S)/include
make-seeds-libsndfile = $(CURDIR)/../lib/write-tones pcm16.wav ima-adpcm.wav float32.aiff ulaw.au \
	alac16.caf pcm24.w64

# With no network code, no input can name a host. Debian leaves out the test documents, so the
# project's own tool makes seeds of its examples.
build-libxml2 = $(call unchanged,libxml2.d/libxml2.la) && \
	$(COMPILER) $(FLAGS) $(flags-libxml2) -c $(S)/fuzz/fuzz.c -o $(D)/fuzz.o
link-libxml2 = $(D)/fuzz.o $(D)/libxml2.d/.libs/libxml2.a
harness-libxml2 = $(S)/fuzz/xml.c
flags-libxml2 = -I$(D)/libxml2.d/include -I$(S)/include
make-seeds-libxml2 = $(MAKE) -C $(CURDIR)/../unchanged BUILD='$(ROOT)' FUZZER=libfuzzer \
	OUT=$(XML_TOOLS) $(XML_TOOLS)/libxml2-seeds && cp $(XML_TOOLS)/libxml2-seeds/*.xml .
XML_TOOLS = $(ROOT)/bench/$(SUITE)/libfuzzer/libxml2.d
words-libxml2 = cat $(S)/fuzz/xml.dict

build-mbedtls = $(call cmake,mbedx509,-DENABLE_PROGRAMS=OFF -DENABLE_TESTING=OFF \
	-DMBEDTLS_FATAL_WARNINGS=OFF)
link-mbedtls = $(D)/library/libmbedx509.a $(D)/library/libmbedcrypto.a
harness-mbedtls = $(S)/programs/fuzz/fuzz_x509crt.c
flags-mbedtls = -I$(S)/include
seeds-mbedtls = $(addprefix $(S)/tests/data_files/,server1.crt.der server5.crt.der \
	test-ca2.crt.der cli-rsa-sha256.crt.der server5.crt)

# The harness opens its database in memory, and so any that an input attaches.
packages-sqlite = sqlite3
build-sqlite = $(call unchanged,sqlite.d/sqlite3.o)
link-sqlite = $(D)/sqlite.d/sqlite3.o
harness-sqlite = $(S)/test/ossfuzz.c
flags-sqlite = -I$(D)/sqlite.d
seeds-sqlite = $(wildcard $(CURDIR)/../unchanged/sql/*.sql)
words-sqlite = sed -n 's/^ *{ *\("[A-Z_]*"\), *"TK_.*/\1/p' $(S)/tool/mkkeywordhash.c

# ---- Held out ----

packages-freetype = freetype harfbuzz
build-freetype = $(call cmake,freetype,$(patsubst %,-DFT_DISABLE_%=ON,BROTLI BZIP2 HARFBUZZ PNG ZLIB))
link-freetype = $(D)/libfreetype.a
harness-freetype = freetype.c
flags-freetype = -I$(D)/include -I$(S)/include
seeds-freetype = $(FONTS)

build-libjpeg-turbo = $(call cmake,turbojpeg-static,-DENABLE_SHARED=OFF -DWITH_SIMD=OFF)
link-libjpeg-turbo = $(D)/libturbojpeg.a
harness-libjpeg-turbo = $(S)/fuzz/decompress.cc
flags-libjpeg-turbo = -I$(S)
seeds-libjpeg-turbo = $(patsubst %,$(S)/testimages/%.jpg,testorig testimgint testimgari)

packages-libtiff = tiff
build-libtiff = $(call cmake,tiff tiffxx,$(patsubst %,-D%=OFF,jbig jpeg old-jpeg lerc libdeflate \
	lzma webp zstd tiff-tools tiff-tests tiff-contrib tiff-docs))
link-libtiff = $(D)/libtiff/libtiffxx.a $(D)/libtiff/libtiff.a -lz
harness-libtiff = $(S)/contrib/oss-fuzz/tiff_read_rgba_fuzzer.cc
flags-libtiff = -I$(D)/libtiff -I$(S)/libtiff
seeds-libtiff = $(patsubst %,$(S)/test/images/%.tiff,logluv-3c-16b minisblack-2c-8b-alpha \
	miniswhite-1c-1b palette-1c-1b palette-1c-4b)

build-mruby = cp -a $(S)/. mruby.rb $(D) && cd $(D) && \
	$(TOOLCHAIN) MRUBY_CONFIG=$(D)/mruby.rb rake >log 2>&1
link-mruby = $(D)/build/fuzzed/lib/libmruby.a
harness-mruby = $(S)/oss-fuzz/mruby_fuzzer.c
flags-mruby = -I$(D)/build/fuzzed/include -I$(S)/include
seeds-mruby = $(patsubst %,$(S)/mrblib/%.rb,00class compar kernel numeric range symbol)
words-mruby = cat $(S)/oss-fuzz/config/mruby.dict

# Debian leaves out the generated tables. There are no samples. An input is a pattern and a text,
# each ended by "\ ", and a byte for each of 11 options.
build-re2 = cp -a $(S)/. $(D) && PATH=/usr/bin:$$PATH $(MAKE) -C $(D) $(TOOLCHAIN) REBUILD_TABLES=1 \
	obj/libre2.a >/dev/null
link-re2 = $(D)/obj/libre2.a
harness-re2 = $(S)/re2/fuzzing/re2_fuzzer.cc
flags-re2 = -I$(S)
make-seeds-re2 = printf '%s\\ %s\\ 00000000000' '([a-z]+)@(x|yz)*[.]com$$' 'to me@yzx.com' >address

# Brotli is instrumented too, as nearly all of an input goes through it.
packages-woff2 = woff2 brotli harfbuzz
BROTLI = $(SOURCES)/brotli/c
build-woff2 = cd $(D) && $(COMPILER) $(FLAGS) $(flags-woff2) -c $(BROTLI)/common/*.c \
	$(BROTLI)/dec/*.c && $(COMPILER_CXX) $(FLAGS) $(flags-woff2) \
	-c $(patsubst %,$(S)/src/%.cc,table_tags variable_length woff2_common woff2_dec woff2_out)
link-woff2 = $(D)/*.o
harness-woff2 = $(S)/src/convert_woff2ttf_fuzzer.cc
flags-woff2 = -I$(S)/include -I$(BROTLI)/include
make-seeds-woff2 = cp $(FONTS) . && for font in *; do woff2_compress $$font && rm $$font || exit; \
	done >/dev/null 2>&1

# ---- Rules ----

$(SUBJECTS): %: $(OUT)/% $(INPUTS)/%

$(SOURCES)/%:
	../lib/fetch-source $* $@

$(COMPILED)/%.d/built: | $$(packages)
	rm -rf $(D) $(COMPILED)/$*.constants && mkdir -p $(D)
	+$(build-$*)
	touch $@

$(COMPILED)/%.o: $(COMPILED)/%.d/built $$(wildcard $$*.c)
	$(if $(filter %.cc,$(harness-$*)),$(COMPILER_CXX),$(COMPILER)) $(FLAGS) $(flags-$*) \
		-c $(harness-$*) -o $@

$(SUBJECTS:%=$(OUT)/%): $(OUT)/%: $(COMPILED)/%.o $(RELINK)
	mkdir -p $(@D)
	$(COMPILER_CXX) -fsanitize=fuzzer $< $(link-$*) -lm -lpthread -o $@

$(SUBJECTS:%=$(INPUTS)/%): $(INPUTS)/%: | $(OUT)/%
	rm -rf $@.new && mkdir -p $@.new/seeds
	+cd $@.new/seeds && $(or $(make-seeds-$*),cp $(seeds-$*) .)
	$(if $(words-$*),$(words-$*) >$@.new/words)
	mv $@.new $@

.PHONY: all tuning held-out $(SUBJECTS)
