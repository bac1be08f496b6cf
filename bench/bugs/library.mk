# Compiles a subject and its harness in a copy of its source. After a patch, it compiles only what
# has changed. The Makefile beside this one sets the variables.
PARTS = $(addsuffix .o,$(filter-out $(WITHOUT),$(wildcard $(FILES))))

library.a: $(PARTS) harness.o
	rm -f $@ && $(AR) qcs $@ $(PARTS)

harness.o: $(HARNESS)
	$(CC) $(FLAGS) -MMD -c $< -o $@

%.o: %
	$(if $(filter %.c,$<),$(CC),$(CXX)) $(FLAGS) -MMD -c $< -o $@

-include $(PARTS:.o=.d) harness.d

MAKEFLAGS += --no-builtin-rules
