# A thin front for CMake. Each target installs the packages that it needs.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

BIN = $(abspath $(BUILD))/bin
EXAMPLES = $(MAKE) --no-print-directory -j$(JOBS) -C examples CC='$(BIN)/bediv-cc' \
	OUT='$(abspath $(BUILD))/examples' RELINK='$(abspath $(BUILD))/lib/libbediv.a'

all:
	@scripts/setup library
	@test -f $(BUILD)/CMakeCache.txt || cmake -S . -B $(BUILD) --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF
	@cmake --build $(BUILD) --parallel $(JOBS) -- --no-print-directory

# CMake builds bediv-jvm whenever it finds a JDK and ASM, so this has it look again.
jvm:
	@scripts/setup library jvm
	@cmake -S . -B $(BUILD) --log-level=WARNING -DCMAKE_RULE_MESSAGES=OFF
	@$(MAKE) --no-print-directory all

install: all
	cmake --install $(BUILD) --prefix $(PREFIX)

package: all
	@scripts/setup packages
	cd $(BUILD) && cpack

examples: all
	@scripts/setup demo examples
	@$(EXAMPLES)

# The demo builds only its own example, as Duktape alone takes longer than all the rest.
demo:
	@scripts/setup library demo
	@$(MAKE) --no-print-directory all
	@$(EXAMPLES) '$(abspath $(BUILD))/examples/rapidjson'
	@scripts/demo $(BUILD) --time 15s

test:
	@scripts/setup library jvm demo examples packages tests schemas
	@JOBS=$(JOBS) scripts/test $(BUILD)

bench: examples
	@scripts/setup bench
	@$(MAKE) --no-print-directory -C bench BUILD='$(abspath $(BUILD))'

lint:
	@scripts/setup library jvm demo examples tests linters
	@JOBS=$(JOBS) scripts/lint

clean:
	rm -rf $(BUILD)

.PHONY: all jvm install package examples demo test bench lint clean
