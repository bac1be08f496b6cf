# The compilers of the fuzzers that harnesses/ and bugs/ compare. A Makefile sets SUITE, the name of
# its folder under build/bench/, and includes this. These can be set on make's command line:
#
#   FUZZER     bediv, libfuzzer, afl or cmplog
#   BEDIV      the build of bediv to use
#   NAME       the folder for the programs, so that those of two builds of bediv can stand side by side
#   OBJECTS    another NAME, whose compiled code is then only linked again
BUILD = ../../build
ROOT = $(abspath $(BUILD))
FUZZER = bediv
BEDIV = $(ROOT)
NAME = $(FUZZER)
OBJECTS = $(NAME)

SOURCES = $(ROOT)/bench/src
AFL = $(SOURCES)/aflplusplus
OUT = $(ROOT)/bench/$(SUITE)/$(NAME)
COMPILED = $(ROOT)/bench/$(SUITE)/$(OBJECTS)
INPUTS = $(ROOT)/bench/$(SUITE)/inputs

cc-bediv = $(abspath $(BEDIV))/bin/bediv-cc
cxx-bediv = $(abspath $(BEDIV))/bin/bediv-c++
relink-bediv = $(addprefix $(abspath $(BEDIV))/lib/,libbediv.a libbediv-hooks.a)
cc-libfuzzer = clang
cxx-libfuzzer = clang++
instrument-libfuzzer = -fsanitize=fuzzer-no-link
cc-afl = $(AFL)/afl-clang-fast
cxx-afl = $(AFL)/afl-clang-fast++
cc-cmplog = $(cc-afl)
cxx-cmplog = $(cxx-afl)

COMPILER = $(cc-$(FUZZER))
COMPILER_CXX = $(cxx-$(FUZZER))
RELINK = $(relink-$(FUZZER))
FLAGS = -O2 -g -w $(instrument-$(FUZZER)) -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
TOOLCHAIN = CC='$(COMPILER)' CXX='$(COMPILER_CXX)' CFLAGS='$(FLAGS)' CXXFLAGS='$(FLAGS)'

export AFL_QUIET = 1
ifeq ($(FUZZER),cmplog)
export AFL_LLVM_CMPLOG = 1
endif
# AFL++'s compiler lists the constants that a subject compares with, for afl-fuzz's dictionary.
ifeq ($(FUZZER),afl)
export AFL_LLVM_DICT2FILE = $(COMPILED)/$(SUBJECT).constants
export AFL_LLVM_DICT2FILE_NO_MAIN = 1
endif

# The subject of a target such as libpng, libpng.o or libpng.d/library.a.
SUBJECT = $(basename $(firstword $(subst /, ,$(@:$(COMPILED)/%=%))))

# A variable from the command line would override the projects' own of that name.
MAKEOVERRIDES =

.SECONDEXPANSION:
.SECONDARY:
.DELETE_ON_ERROR:
