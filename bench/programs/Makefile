# Builds three of Debian's programs with no edit, through their own configure scripts. FUZZER is
# bediv, afl or cmplog, which is AFL++'s second build for its comparison log.
BUILD = ../../build
ROOT = $(abspath $(BUILD))
SOURCES = $(ROOT)/bench/src
FUZZER = bediv
OUT = $(ROOT)/bench/programs/$(FUZZER)

compiler-bediv = $(ROOT)/bin/bediv-cc
compiler-afl = afl-clang-fast
compiler-cmplog = afl-clang-fast
relink-bediv = $(ROOT)/lib/libbediv.a
export BEDIV_CC = clang
export AFL_QUIET = 1
ifeq ($(FUZZER),cmplog)
export AFL_LLVM_CMPLOG = 1
endif

options-jq = --disable-maintainer-mode --disable-shared --disable-docs --without-oniguruma
options-tiff = --disable-shared --disable-cxx --disable-docs --disable-tests --disable-contrib \
	$(addprefix --disable-,jbig jpeg lerc libdeflate lzma webp zlib zstd)
built-bc = bc/bc
built-jq = jq
built-tiff = tools/tiffinfo

all: $(addprefix $(OUT)/,bc jq tiff reader)

$(OUT)/reader: reader.c $(relink-$(FUZZER))
	mkdir -p $(OUT) && $(compiler-$(FUZZER)) -O2 $< -o $@

$(addprefix $(SOURCES)/,bc jq tiff): $(SOURCES)/%:
	../lib/fetch-source $* $@

$(OUT)/%.d/Makefile: | $(SOURCES)/%
	rm -rf $(@D) && mkdir -p $(OUT) && cp -a $| $(@D)
	cd $(@D) && autoreconf --force --install >/dev/null 2>&1 && \
		./configure --quiet CC='$(compiler-$(FUZZER))' CFLAGS='-O2 -g -w' $(options-$*) >/dev/null

$(addprefix $(OUT)/,bc jq tiff): $(OUT)/%: $(OUT)/%.d/Makefile $(relink-$(FUZZER))
	rm -f $(<D)/$(built-$*)
	$(MAKE) -j1 -C $(<D) MAKEINFO=true >/dev/null
	cp $(<D)/$(built-$*) $@

# A variable from the command line would override the projects' own of that name.
MAKEOVERRIDES =

.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all
