# Builds a harness of this folder's with the parts of bediv that it fuzzes as its subject:
#     make -C tests/properties BUILD=/path/to/build OUT=/tmp/parsers FLAGS=-fsanitize=address parsers
ROOT = ../..
sources = $(wildcard $(addprefix $(ROOT)/,$(addsuffix .c,$(1))))

COMMON = modules.c $(call sources,src/base/* src/shm/* src/diversity/* \
	$(addprefix src/coverage/,branches listing object seen symbols))
# Some parts need the rest of the engine, so they take the place of their own copies in it.
ENGINE = -Wl,-u,bd_main '$(BUILD)/tools/libbediv_parts.a'

with-parsers = $(COMMON) $(call sources,src/strategy/* src/strategy/*/* src/cli/options \
	src/corpus/corpus src/sync/digest src/sync/shards src/executor/backtrace src/executor/stack \
	src/generators/spec tools/cc/command_line tools/cc/assembly \
	$(addprefix src/case/,casefile choice dictionary domain record replay stream))
with-tool = $(COMMON) $(call sources,src/sync/shards $(addprefix tools/bediv/,csv hill/counts \
	hill/dialect render/html render/plot campaign/measure campaign/result \
	$(addprefix report/,lcov outline page places sites))) -ljansson
with-grammars = $(call sources,src/generators/grammar/* src/generators/spec) $(ENGINE)
with-bytes = $(call sources,src/cli/libfuzzer/flags src/strategy/hill/havoc \
	src/strategy/hill/byte_ranges) $(ENGINE)

parsers tool grammars bytes:
	'$(BUILD)/bin/bediv-cc' $(FLAGS) -D_GNU_SOURCE $(addprefix -I$(ROOT)/,src tools/cc tools/bediv) \
		$@.c $(with-$@) -o '$(OUT)'

.PHONY: parsers tool grammars bytes
