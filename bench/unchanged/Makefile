# Builds the libFuzzer harnesses that ship in three of Debian's source packages, with no edit and
# through each project's own build system. FUZZER is bediv or libfuzzer.
BUILD = ../../build
ROOT = $(abspath $(BUILD))
SOURCES = $(ROOT)/bench/src
FUZZER = bediv
OUT = $(ROOT)/bench/unchanged/$(FUZZER)

compiler-bediv = $(ROOT)/bin/bediv-cc
compiler-libfuzzer = clang
relink-bediv = $(ROOT)/lib/libbediv.a
COMPILER = $(compiler-$(FUZZER))
RELINK = $(relink-$(FUZZER))
FLAGS = -O2 -g -w -fsanitize=fuzzer-no-link -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
TOOLCHAIN = CC='$(COMPILER)' CFLAGS='$(FLAGS)'
LINK = $(COMPILER) $(FLAGS) -fsanitize=fuzzer

all: $(addprefix $(OUT)/,cjson libxml2 sqlite libxml2-seeds)

$(addprefix $(SOURCES)/,cjson libxml2 sqlite3): $(SOURCES)/%:
	../lib/fetch-source $* $@

$(OUT)/cjson.d/libcjson.a: | $(SOURCES)/cjson
	$(TOOLCHAIN) cmake -S $| -B $(@D) --log-level=ERROR -Wno-dev -DBUILD_SHARED_LIBS=OFF \
		-DENABLE_CJSON_TEST=OFF >/dev/null
	+cmake --build $(@D) >/dev/null

$(OUT)/cjson: $(OUT)/cjson.d/libcjson.a $(RELINK)
	$(LINK) $(SOURCES)/cjson/fuzzing/cjson_read_fuzzer.c $< -lm -o $@

# With no network code, no input can name a host.
$(OUT)/libxml2.d/libxml2.la: | $(SOURCES)/libxml2
	rm -rf $(@D) && mkdir -p $(OUT) && cp -a $| $(@D)
	cd $(@D) && autoreconf --force --install >/dev/null 2>&1 && ./configure --quiet $(TOOLCHAIN) \
		--disable-shared $(addprefix --without-,ftp http lzma python zlib) >/dev/null
	$(MAKE) -C $(@D) libxml2.la >/dev/null

$(OUT)/libxml2: $(OUT)/libxml2.d/libxml2.la $(RELINK)
	rm -f $(<D)/fuzz/xml
	$(MAKE) -C $(<D)/fuzz xml genSeed >/dev/null
	cp $(<D)/fuzz/xml $@

# Debian leaves out the test documents, so the project's own tool makes seeds of its examples.
$(OUT)/libxml2-seeds: | $(OUT)/libxml2
	cd $(OUT)/libxml2.d/fuzz && mkdir -p seed/xml && \
		./genSeed xml '../doc/examples/t*.xml' '../python/tests/*.xml' ../doc/news.xsl >/dev/null
	cp -a $(OUT)/libxml2.d/fuzz/seed/xml $@

$(OUT)/sqlite.d/sqlite3.o: | $(SOURCES)/sqlite3
	mkdir -p $(@D)
	cd $(@D) && $|/configure --quiet $(TOOLCHAIN) --disable-shared --disable-tcl >/dev/null
	$(MAKE) -C $(@D) sqlite3.c >/dev/null
	$(COMPILER) $(FLAGS) -DSQLITE_OMIT_RANDOMNESS -DSQLITE_OMIT_LOAD_EXTENSION \
		-DSQLITE_TEMP_STORE=3 -c $(@D)/sqlite3.c -o $@

$(OUT)/sqlite: $(OUT)/sqlite.d/sqlite3.o $(RELINK)
	$(LINK) -I$(<D) $(SOURCES)/sqlite3/test/ossfuzz.c $< -lm -lpthread -o $@

$(OUT)/statements: $(OUT)/sqlite.d/sqlite3.o statements.c $(RELINK)
	$(COMPILER) -O2 -I$(<D) statements.c $< -lm -lpthread -o $@

# A variable from the command line would override the projects' own of that name.
MAKEOVERRIDES =

.DELETE_ON_ERROR:
.PHONY: all
