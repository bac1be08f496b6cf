# Fetches real subjects from Debian, and builds a harness for each in $(OUT). It needs a built
# bediv in $(BUILD), and the packages of `scripts/setup examples bench`.
BUILD = ../../build
ROOT = $(abspath $(BUILD))
CC = $(ROOT)/bin/bediv-cc
CFLAGS = -O2 -g
OUT = $(ROOT)/bench/subjects
SOURCES = $(ROOT)/bench/src
# The edited copies of the sources stay here, as the debug information points to them.
LIBRARIES = $(ROOT)/bench/libraries
# harness.c, perhaps with union.c, or bytes.c or coverage.c, and any flags that it needs.
DRIVER = harness.c
LINK =
RELINK = $(ROOT)/lib/libbediv.a

DUKTAPE = /usr/share/duktape
EXAMPLE = $(abspath ../../examples/duktape)
PROGRAMS = $(addprefix $(OUT)/,duktape mujs quickjs relaxng xslt fontconfig libyaml)
HELD_OUT = $(addprefix $(OUT)/,njs pg_query libfyaml raptor)

all: $(PROGRAMS)
held-out: $(HELD_OUT)

# ---- Programs ----
#
# An XML parser is instrumented with the subject above it: libxml2 under libxslt, where it also
# evaluates XPath, and expat under fontconfig. RELAX NG's parser is measured anyway, and a fuzzer of
# bytes could not learn the syntax without it. FreeType is the system's, and is not instrumented,
# as no font is ever opened.

SCRIPTING = quota.c quota.h zone.h

$(OUT)/duktape: $(EXAMPLE)/engine.c $(EXAMPLE)/engine.h $(SCRIPTING) $(LIBRARIES)/duktape/duktape.o
$(OUT)/mujs: $(SCRIPTING) $(LIBRARIES)/mujs/one.o
$(OUT)/quickjs: $(SCRIPTING) $(LIBRARIES)/quickjs/libquickjs.a
$(OUT)/relaxng: libxml2.h $(LIBRARIES)/libxml2/libxml2.a
$(OUT)/xslt: libxml2.h quota.c quota.h $(LIBRARIES)/libxslt/libxslt.a $(LIBRARIES)/libxml2/libxml2.a
$(OUT)/fontconfig: $(LIBRARIES)/fontconfig/libfontconfig.a $(LIBRARIES)/expat/libexpat.a
$(OUT)/libyaml: $(LIBRARIES)/libyaml/libyaml.a
$(OUT)/njs: $(SCRIPTING) $(LIBRARIES)/njs/libnjs.a
$(OUT)/pg_query: $(LIBRARIES)/pg_query/libpg_query.a
$(OUT)/libfyaml: $(LIBRARIES)/libfyaml/libfyaml.a
$(OUT)/raptor: libxml2.h $(LIBRARIES)/raptor/libraptor2.a $(LIBRARIES)/libxml2/libxml2.a

includes-duktape = $(DUKTAPE)
includes-mujs = $(SOURCES)/mujs
includes-quickjs = $(SOURCES)/quickjs
includes-relaxng = $(LIBRARIES)/libxml2 $(SOURCES)/libxml2/include
includes-xslt = $(includes-relaxng) $(LIBRARIES)/libxslt $(SOURCES)/libxslt
includes-fontconfig = $(SOURCES)/fontconfig
includes-libyaml = $(SOURCES)/libyaml/include
includes-njs = $(addprefix $(LIBRARIES)/njs/source/,src build)
includes-pg_query = $(SOURCES)/libpg-query
includes-libfyaml = $(SOURCES)/libfyaml/include
includes-raptor = $(includes-relaxng) $(LIBRARIES)/raptor/source/src
flags-fontconfig = -lfreetype
flags-njs = -lpcre2-8
flags-pg_query = -DSQL_GRAMMAR='"$(abspath ../../examples/sql.g4)"'

$(PROGRAMS) $(HELD_OUT): $(OUT)/%: %.c $(DRIVER) subject.h $(RELINK)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LINK) -std=gnu11 -Wall -Wextra $(addprefix -isystem ,$(includes-$*)) \
		$(abspath $(filter %.c %.o %.a,$(filter-out $(RELINK),$^))) $(flags-$*) -lm -lpthread -o $@

# ---- Sources ----

suite-quickjs = trixie
suite-libnginx-mod-js = trixie
suite-libpg-query = trixie
suite-libfyaml = trixie

$(addprefix $(SOURCES)/,mujs quickjs libxml2 libxslt expat fontconfig libyaml libnginx-mod-js \
		libpg-query libfyaml raptor2): $(SOURCES)/%:
	../lib/fetch-source $* $@ $(suite-$*)

# Copies the first prerequisite to `source` in the target's folder.
define copy
rm -rf $(@D)
mkdir -p $(@D)
cp -a $< $(@D)/source
endef

# $(call edit,FILES): the same, and there applies the second prerequisite to FILES.
define edit
$(copy)
cd $(@D)/source && sed -i -f $(abspath $(word 2,$^)) $(1)
endef

# $(call cmake,SOURCE,TARGET,OPTIONS): builds a static library in the target's folder.
define cmake
rm -rf $(@D)/CMakeCache.txt $(@D)/CMakeFiles
CC='$(CC)' cmake -S $(1) -B $(@D) --log-level=ERROR -Wno-dev -DCMAKE_C_FLAGS='$(CFLAGS) -w' \
	-DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=OFF $(3) >/dev/null
+cmake --build $(@D) --target $(2) >/dev/null
endef

# ---- JavaScript engines ----

COMPILE_ENGINE = $(CC) $(CFLAGS) -w -include $(CURDIR)/quota.h

$(LIBRARIES)/duktape/duktape.o: $(DUKTAPE)/duktape.c duktape.sed $(EXAMPLE)/limits.sed \
		$(EXAMPLE)/overrides.h $(EXAMPLE)/engine.h quota.h
	@mkdir -p $(@D)
	sed -f $(EXAMPLE)/limits.sed -f duktape.sed $< >$(@D)/duktape.c
	$(COMPILE_ENGINE) -I$(DUKTAPE) -I$(EXAMPLE) -c $(@D)/duktape.c -o $@

$(LIBRARIES)/mujs/one.o: $(SOURCES)/mujs mujs.sed quota.h
	$(call edit,*.c)
	$(COMPILE_ENGINE) -c $(@D)/source/one.c -o $@

QUICKJS_FILES = quickjs.c libregexp.c libunicode.c cutils.c dtoa.c

$(LIBRARIES)/quickjs/libquickjs.a: $(SOURCES)/quickjs quickjs.sed quota.h
	$(call edit,$(QUICKJS_FILES))
	cd $(@D) && $(COMPILE_ENGINE) -fwrapv -D_GNU_SOURCE \
		-DCONFIG_VERSION="\"$$(cat source/VERSION)\"" -c $(QUICKJS_FILES:%=$(@D)/source/%)
	cd $(@D) && $(AR) rcs $@ $(QUICKJS_FILES:.c=.o)

# Its allocator keeps a tree of addresses, and so is not measured.
$(LIBRARIES)/njs/libnjs.a: $(SOURCES)/libnginx-mod-js njs.sed quota.h
	$(call edit,$(addprefix src/njs_,vmcode.c value.h malloc.c date.c math.c))
	cd $(@D)/source && ./configure --cc='$(CC)' --cc-opt='$(CFLAGS) -w -include $(CURDIR)/quota.h' \
		--no-libxml2 --no-openssl --no-quickjs --no-zlib >/dev/null
	$(MAKE) -C $(@D)/source NJS_CC=clang build/src/njs_mp.o build/src/njs_rbtree.o >/dev/null
	$(MAKE) -C $(@D)/source libnjs >/dev/null
	cp $(@D)/source/build/libnjs.a $@

# ---- XML consumers ----

# Catalogues, encodings and modules load files. With stat, libxml2 would look for each file that an
# input names before it asks the loader.
LIBXML2_OFF = CATALOG FTP HTTP ICONV LZMA MODULES PROGRAMS PYTHON TESTS ZLIB

$(LIBRARIES)/libxml2/libxml2.a: $(SOURCES)/libxml2 libxml2.sed
	$(call edit,dict.c)
	$(call cmake,$(@D)/source,LibXml2,$(LIBXML2_OFF:%=-DLIBXML2_WITH_%=OFF) -DHAVE_STAT=OFF \
		-DCMAKE_INSTALL_PREFIX=$(@D)/installed)
	cmake --install $(@D) --component development >/dev/null

# The profiler reads a clock. With strxfrm_l, xsl:sort would load the locale that an input names.
LIBXSLT_OFF = DEBUGGER MODULES PROFILER PYTHON TESTS XSLT_DEBUG

$(LIBRARIES)/libxslt/libxslt.a: $(SOURCES)/libxslt $(LIBRARIES)/libxml2/libxml2.a
	$(call cmake,$<,LibXslt,$(LIBXSLT_OFF:%=-DLIBXSLT_WITH_%=OFF) -DHAVE_STRXFRM_L=OFF \
		-DCMAKE_PREFIX_PATH=$(LIBRARIES)/libxml2/installed)

# Debian's patches need XML_DTD to be 1, and expat's CMake would define it as empty.
EXPAT_OFF = BUILD_DOCS BUILD_EXAMPLES BUILD_TESTS BUILD_TOOLS DTD SHARED_LIBS

$(LIBRARIES)/expat/libexpat.a: $(SOURCES)/expat
	$(call cmake,$</expat,expat,$(EXPAT_OFF:%=-DEXPAT_%=OFF) \
		-DCMAKE_C_FLAGS_NONE=-DXML_DTD=1)

$(LIBRARIES)/fontconfig/libfontconfig.a: $(SOURCES)/fontconfig fontconfig.sed \
		fontconfig_overrides.h | $(SOURCES)/expat
	$(call edit,src/fcint.h src/fcobjs.c src/fcxml.c)
	cd $(@D)/source && ./configure --quiet --enable-static --disable-shared --disable-docs \
		--disable-nls CC='$(CC)' CFLAGS='$(CFLAGS) -w -iquote $(CURDIR)' \
		EXPAT_CFLAGS=-I$(SOURCES)/expat/expat/lib EXPAT_LIBS=-lexpat >/dev/null
	$(MAKE) -C $(@D)/source/src >/dev/null
	cp $(@D)/source/src/.libs/libfontconfig.a $@

$(LIBRARIES)/raptor/libraptor2.a: $(SOURCES)/raptor2 $(LIBRARIES)/libxml2/libxml2.a
	$(copy)
	cd $(@D)/source && find . -exec touch -r configure {} + && ./configure --quiet --disable-shared \
		--enable-parsers=rdfxml --enable-serializers='ntriples turtle' --with-www=none \
		--with-yajl=no --with-curl-config=no --with-xslt-config=no --with-icu-config=no \
		CC='$(CC)' CFLAGS='$(CFLAGS) -w' >/dev/null
	$(MAKE) -C $(@D)/source/src libraptor2.la >/dev/null
	cp $(@D)/source/src/.libs/libraptor2.a $@

# ---- Readers of JSON and SQL ----

$(LIBRARIES)/libyaml/libyaml.a: | $(SOURCES)/libyaml
	CC='$(CC)' CFLAGS='$(CFLAGS) -w' cmake -S $| -B $(@D) --log-level=ERROR -Wno-dev -Wno-deprecated \
		-DBUILD_TESTING=OFF >/dev/null
	+cmake --build $(@D) >/dev/null

$(LIBRARIES)/libfyaml/libfyaml.a: | $(SOURCES)/libfyaml
	$(call cmake,$|,fyaml)

$(LIBRARIES)/pg_query/libpg_query.a: $(SOURCES)/libpg-query
	$(copy)
	$(MAKE) -C $(@D)/source build CC='$(CC)' CFLAGS=-w CFLAGS_OPT_LEVEL=-O2 PG_CONFIG='echo . #' \
		>/dev/null 2>&1
	cp $(@D)/source/libpg_query.a $@

# A variable from the command line would override the libraries' own of that name.
MAKEOVERRIDES =

.DELETE_ON_ERROR:
.PHONY: all held-out
