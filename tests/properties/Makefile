# Builds a harness of this folder's with the parts of bediv that it fuzzes as its subject:
#     make -C tests/properties BUILD=/path/to/build OUT=/tmp/parsers FLAGS=-fsanitize=address parsers
ROOT = ../..
sources = $(wildcard $(addprefix $(ROOT)/,$(addsuffix .c,$(1))))


# The sources take the place of their own copies in the engine, which has all else that they need.
ENGINE = $(ROOT)/src/cli/main_call.c '$(BUILD)/tools/libbediv_parts.a'

with-parsers = src/base/json src/base/lines src/base/view src/base/flags src/base/units src/base/text \
	src/base/utf8 src/base/checksummed src/case/casefile src/case/casefile_read src/case/dictionary src/cli/options \
	src/coverage/listing src/coverage/object src/diversity/counts_file src/executor/stack \
	src/sync/digest src/typed/literals src/typed/names tools/cc/response_file
with-assembly = tools/cc/assembly/*
with-tool = src/base/json src/store/stats src/store/stats_file src/store/sessions \
	$(addprefix tools/bediv/,csv hill/counts hill/dialect render/* campaign/* merge/* program/options \
	project/properties report/* statistics)
with-grammars = src/generators/grammar/* src/generators/grammar/*/* src/generators/charset \
	src/generators/spec
with-bytes = src/cli/libfuzzer/flags src/strategy/hill/havoc src/strategy/hill/byte_ranges
with-patterns = src/generators/regex/* src/generators/charset
with-projects = src/change/diff src/change/line_table src/change/tested_lines src/flow/edges \
	src/triage/known src/triage/history src/store/builds src/base/json
with-files = $(addprefix src/generators/,file_head reversible json/file xml/file xml/name_table \
	xml/syntax) src/inversion/*

parsers assembly tool grammars bytes patterns files projects:
	'$(BUILD)/bin/bediv-cc' $(FLAGS) -D_GNU_SOURCE $(addprefix -I$(ROOT)/,src tools/cc tools/bediv) \
		$@.c $(call sources,$(with-$@)) $(ENGINE) -o '$(OUT)'

.PHONY: parsers assembly tool grammars bytes patterns files projects
