find_library(CMOCKA cmocka REQUIRED)
find_program(PYTHON python3 REQUIRED)
set(BEDIV_TEST_CXX c++ CACHE STRING "The C++ compiler that goes with the C compiler")

# Unit tests link the engine's objects, in which the internal names are still visible.
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(unit_${name} ${source} ../src/case/begin.c ../src/coverage/hooks/clang.c
                              ../src/coverage/hooks/comparisons.c)
  target_link_libraries(unit_${name} bediv_base bediv_engine ${CMOCKA} ${system_libraries})
  add_test(NAME unit/${name} COMMAND unit_${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()

# The others build real harnesses with this build's bediv-cc, compiler and flags.
file(GLOB end_to_end_tests CONFIGURE_DEPENDS e2e/test_*.py)
foreach(script ${end_to_end_tests})
  get_filename_component(name ${script} NAME_WE)
  string(REPLACE "test_" "e2e/" test ${name})
  add_test(NAME ${test} COMMAND ${PYTHON} -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
  set_tests_properties(${test} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "BEDIV_BUILD=${PROJECT_BINARY_DIR};BEDIV_CC=${CMAKE_C_COMPILER};BEDIV_CXX=${BEDIV_TEST_CXX};BEDIV_FLAGS=${CMAKE_C_FLAGS}")
endforeach()
set_tests_properties(e2e/cluster PROPERTIES SKIP_REGULAR_EXPRESSION "OK .skipped=" RUN_SERIAL ON)
