# Builds a harness of this folder's with the parts of bediv that it fuzzes as its subject:
#     make -C tests/properties BUILD=/path/to/build OUT=/tmp/parsers FLAGS=-fsanitize=address parsers
ROOT = ../..
sources = $(wildcard $(addprefix $(ROOT)/,$(addsuffix .c,$(1))))

COMMON = modules.c $(call sources,src/base/* src/diversity/* $(addprefix src/coverage/,branches listing object))
# Some parts need the rest of the engine, so they take the place of their own copies in it.
ENGINE = -Wl,-u,bd_main '$(BUILD)/tools/libbediv_parts.a'

with-parsers = $(COMMON) $(call sources,src/strategy/* src/strategy/hill/* src/cli/options \
	$(addprefix src/campaign/,corpus digest frames shards stack) src/coverage/symbols \
	src/generators/recipe tools/request tools/assembly \
	$(addprefix src/case/,casefile choice dictionary domain record replay stream))
with-tool = $(COMMON) $(call sources,src/campaign/shards src/coverage/symbols $(addprefix tools/bediv/,counts \
	csv html layout measure plot result $(addprefix report/,lcov outline page places sites))) -ljansson
with-grammars = $(call sources,src/generators/grammar/* src/generators/recipe) $(ENGINE)
with-bytes = $(call sources,src/cli/libfuzzer/job src/strategy/hill/havoc src/strategy/hill/stretch) $(ENGINE)

parsers tool grammars bytes:
	'$(BUILD)/bin/bediv-cc' $(FLAGS) -D_GNU_SOURCE $(addprefix -I$(ROOT)/,src tools tools/bediv) \
		$@.c $(with-$@) -o '$(OUT)'

.PHONY: parsers tool grammars bytes
