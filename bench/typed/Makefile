# Builds the workloads of etna.py in $(OUT), as bediv/NAME and rapidcheck/NAME. bediv-c++ wraps the
# compiler that builds RapidCheck's side. The variable FAULT turns on one of etna_tasks.py's faults.
#
#   make bediv, make rapidcheck   builds one side
#   make sound                    tests each property with no fault on
BUILD = ../../build
ROOT = $(abspath $(BUILD))
CXX = clang++
CXXFLAGS = -O2
COMPILE = $(CXXFLAGS) -std=c++17 -Wall -Wextra
OUT = $(ROOT)/bench/typed
RELINK = $(ROOT)/lib/libbediv.a $(wildcard $(ROOT)/include/*.hpp $(ROOT)/include/bediv/*)
SOUND_TIME = 2s

NAMES = bst rbt stlc
SHARED = search_tree.hpp trial.hpp $(OUT)/trial.o

all: bediv rapidcheck

bediv: $(NAMES:%=$(OUT)/bediv/%)

rapidcheck: $(NAMES:%=$(OUT)/rapidcheck/%)

$(OUT)/trial.o: trial.cc trial.hpp
	@mkdir -p $(@D)
	$(CXX) $(COMPILE) -c $< -o $@

$(OUT)/bediv/%: %_bediv.cc %.hpp with_bediv.hpp search_tree_bediv.hpp $(SHARED) $(RELINK)
	@mkdir -p $(@D)
	BEDIV_CXX='$(CXX)' $(ROOT)/bin/bediv-c++ $(COMPILE) $(abspath $<) $(OUT)/trial.o -o $@

$(OUT)/rapidcheck/%: %_rapidcheck.cc %.hpp with_rapidcheck.hpp $(SHARED)
	@mkdir -p $(@D)
	$(CXX) $(COMPILE) $< $(OUT)/trial.o -lrapidcheck -o $@

sound: bediv
	set -e; cd $(OUT); rm -rf bediv-out; for name in $(NAMES); do \
		bediv/$$name test --time $(SOUND_TIME); \
	done

.DELETE_ON_ERROR:
.PHONY: all bediv rapidcheck sound
