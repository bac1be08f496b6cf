# Builds the programs of overhead.py and speed.py in $(OUT). SANITIZER is none or address. It needs
# a built bediv in $(BUILD), and afl-clang-fast on the PATH.
BUILD = ../../build
ROOT = $(abspath $(BUILD))
SOURCES = $(ROOT)/bench/src
SANITIZER = none
OUT = $(ROOT)/bench/speed/$(SANITIZER)
WRAPPER = $(ROOT)/bin/bediv-cc
LIBRARY = $(ROOT)/lib/libbediv.a
FLAGS = -O2 -w $(if $(filter address,$(SANITIZER)),-fsanitize=address)
export AFL_QUIET = 1
export AFL_DONT_OPTIMIZE = 1

# ---- Interpreters, for overhead.py ----

with-clang = clang
with-gcc = gcc
with-bediv-clang = BEDIV_CC=clang $(WRAPPER) -DAS_PROPERTY
with-bediv-gcc = BEDIV_CC=gcc $(WRAPPER) -DAS_PROPERTY
with-callbacks-clang = $(with-bediv-clang) -fintegrated-as
with-callbacks-gcc = $(with-bediv-gcc) -wrapper env
with-counters-clang = clang -Xclang -fsanitize=fuzzer-no-link -Xclang -fsanitize-coverage-type=3 \
	-Xclang -fsanitize-coverage-inline-8bit-counters $(COUNTERS_ONLY)
with-counters-gcc = gcc -fsanitize-coverage=trace-pc -wrapper $(WRAPPER),--bediv-stage $(COUNTERS_ONLY)
COUNTERS_ONLY = -fno-optimize-sibling-calls -Wl,-u,bd_impl_clang_hooks,-u,bd_impl_increment_hooks \
	$(ROOT)/lib/libbediv-hooks.a
with-libfuzzer = clang -fsanitize=fuzzer-no-link -Wl,--whole-archive \
	$(shell clang -print-runtime-dir)/libclang_rt.fuzzer_no_main-$(shell uname -m).a \
	-Wl,--no-whole-archive -lstdc++
with-afl = afl-clang-fast

BUILDS = clang gcc bediv-clang bediv-gcc libfuzzer afl \
	$(if $(filter none,$(SANITIZER)),counters-clang counters-gcc callbacks-clang callbacks-gcc)
DUKTAPE = /usr/share/duktape
LUA = $(SOURCES)/lua5.4

interpreters: $(BUILDS:%=$(OUT)/duktape-%) $(BUILDS:%=$(OUT)/lua-%)

$(OUT)/duktape-%: script.c $(LIBRARY) | $(OUT)
	$(with-$*) $(FLAGS) -I$(DUKTAPE) $< $(DUKTAPE)/duktape.c -lm -o $@

# Debian's patch has Lua look for modules in a folder that this header names.
$(OUT)/lua5.4-deb-multiarch.h: | $(OUT)
	echo '#define DEB_HOST_MULTIARCH "none"' >$@

$(OUT)/lua-%: script.c $(LIBRARY) $(OUT)/lua5.4-deb-multiarch.h | $(LUA)
	$(with-$*) $(FLAGS) -DWITH_LUA -DLUA_USE_POSIX -I$(OUT) -I$(LUA)/src $< \
		$(filter-out %/lua.c %/luac.c,$(wildcard $(LUA)/src/*.c)) -lm -o $@

# ---- An empty subject, and parsers with a stopwatch, for speed.py ----

compiler-bediv = $(WRAPPER)
compiler-libfuzzer = clang -fsanitize=fuzzer-no-link
compiler-afl = afl-clang-fast
FUZZERS = bediv libfuzzer afl
PARSERS = $(foreach parser,cjson libxml2 libpng,$(FUZZERS:%=$(OUT)/$(parser)-%))
LIBXML2 = $(SOURCES)/libxml2
LIBPNG = $(SOURCES)/libpng1.6
TIMED = $(compiler-$*) $(FLAGS) -fsanitize=fuzzer -Wl,--wrap=LLVMFuzzerTestOneInput $(OUT)/stopwatch.o

parsers: $(addprefix $(OUT)/,empty empty-bediv empty-libfuzzer empty-afl sql compiler) $(PARSERS)

$(OUT)/empty: empty.c $(LIBRARY) | $(OUT)
	$(WRAPPER) $(FLAGS) $< -o $@

$(OUT)/empty-%: empty_bytes.c $(LIBRARY) | $(OUT)
	$(compiler-$*) $(FLAGS) -fsanitize=fuzzer $< -o $@

$(OUT)/empty-afl: empty_afl.c | $(OUT)
	afl-clang-fast $(FLAGS) $< -o $@

$(OUT)/stopwatch.o: stopwatch.c ../lib/shared.h | $(OUT)
	clang -O2 -c $< -o $@

$(OUT)/cjson-%: $(OUT)/stopwatch.o $(LIBRARY) | $(SOURCES)/cjson
	$(TIMED) $(addprefix $(SOURCES)/cjson/,fuzzing/cjson_read_fuzzer.c cJSON.c) -lm -o $@

# $(call cmake,SOURCE,TARGET,OPTIONS): builds a static library in the target's folder.
define cmake
rm -rf $(@D)
CC='$(compiler-$*)' cmake -S $(1) -B $(@D) --log-level=ERROR -Wno-dev -DCMAKE_BUILD_TYPE=None \
	-DCMAKE_C_FLAGS='$(FLAGS) -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION' $(3) >/dev/null
+cmake --build $(@D) --target $(2) >/dev/null
endef

# With no network code, no input can name a host.
LIBXML2_OFF = FTP HTTP LZMA MODULES PROGRAMS PYTHON TESTS ZLIB

$(OUT)/libxml2-%.d/libxml2.a: $(WRAPPER) | $(LIBXML2)
	$(call cmake,$|,LibXml2,-DBUILD_SHARED_LIBS=OFF $(LIBXML2_OFF:%=-DLIBXML2_WITH_%=OFF))

$(OUT)/libxml2-%: $(OUT)/libxml2-%.d/libxml2.a $(OUT)/stopwatch.o $(LIBRARY)
	$(TIMED) -I$(<D) -I$(LIBXML2)/include $(LIBXML2)/fuzz/xml.c $(LIBXML2)/fuzz/fuzz.c $< -lm -o $@

$(OUT)/libpng-%.d/libpng16.a: $(WRAPPER) | $(LIBPNG)
	$(call cmake,$|,png_static,-DPNG_SHARED=OFF)

$(OUT)/libpng-%: $(OUT)/libpng-%.d/libpng16.a $(OUT)/stopwatch.o $(LIBRARY)
	$(TIMED) -I$(<D) -I$(LIBPNG) $(LIBPNG)/contrib/oss-fuzz/libpng_read_fuzzer.cc $< -lz -lstdc++ \
		-lm -o $@

$(OUT)/sqlite.d/sqlite3.o: $(WRAPPER) | $(SOURCES)/sqlite3
	mkdir -p $(@D)
	cd $(@D) && $|/configure --quiet --disable-shared --disable-tcl >/dev/null
	$(MAKE) -C $(@D) sqlite3.c >/dev/null
	$(WRAPPER) $(FLAGS) -DSQLITE_OMIT_LOAD_EXTENSION -c $(@D)/sqlite3.c -o $@

$(OUT)/sql: sql.c $(OUT)/sqlite.d/sqlite3.o $(LIBRARY)
	$(WRAPPER) $(FLAGS) -I$(OUT)/sqlite.d $< $(OUT)/sqlite.d/sqlite3.o -lm -lpthread -o $@

$(OUT)/compiler: compiler.c $(LIBRARY) | $(OUT)
	$(WRAPPER) $(FLAGS) -I$(DUKTAPE) $< $(DUKTAPE)/duktape.c -lm -o $@

# ---- Sources ----

$(addprefix $(SOURCES)/,cjson libpng1.6 libxml2 lua5.4 sqlite3): $(SOURCES)/%:
	../lib/fetch-source $* $@

$(OUT):
	mkdir -p $@

# A variable from the command line would override the projects' own of that name.
MAKEOVERRIDES =

.SECONDARY:
.DELETE_ON_ERROR:
.PHONY: interpreters parsers
