# The functions that a CMake project gets from find_package(bediv) or add_subdirectory.

# Instruments a target's sources, as bediv-cc would, with the project's own compiler.
function(bediv_instrument target)
  set(clang "$<OR:$<COMPILE_LANG_AND_ID:C,Clang>,$<COMPILE_LANG_AND_ID:CXX,Clang>>")
  set(gcc "$<OR:$<COMPILE_LANG_AND_ID:C,GNU>,$<COMPILE_LANG_AND_ID:CXX,GNU>>")
  target_compile_definitions(${target} PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
  target_compile_options(${target} PRIVATE
    -g -fno-optimize-sibling-calls
    "$<${gcc}:-fsanitize-coverage=trace-pc$<COMMA>trace-cmp>"
    "$<${clang}:SHELL:-Xclang -fsanitize=fuzzer-no-link -Xclang -fsanitize-coverage-type=3>"
    "$<${clang}:SHELL:-Xclang -fsanitize-coverage-inline-8bit-counters>"
    "$<${clang}:SHELL:-Xclang -fsanitize-coverage-pc-table -Xclang -fsanitize-coverage-trace-cmp>")
  get_target_property(wrapped bediv::bediv BEDIV_WRAPPED)
  get_target_property(string_compare bediv::bediv BEDIV_STRING_COMPARE)
  list(TRANSFORM wrapped PREPEND -fno-builtin-)
  target_compile_options(${target} PRIVATE ${wrapped})
  # gcc's calls become inline counters on their way through bediv-cc.
  if(TARGET bediv-cc) # bediv is a part of this build
    get_target_property(wrapper bediv-cc RUNTIME_OUTPUT_DIRECTORY)
    add_dependencies(${target} bediv-cc)
  else()
    get_target_property(wrapper bediv::bediv-cc LOCATION)
  endif()
  if(NOT wrapper MATCHES "[,\"]")
    target_compile_options(${target} PRIVATE
      "$<${gcc}:SHELL:-wrapper \"$<TARGET_FILE:bediv::bediv-cc>$<COMMA>--bediv-stage\">")
  endif()
  get_target_property(type ${target} TYPE)
  if(type MATCHES "SHARED|MODULE|EXECUTABLE")
    list(TRANSFORM wrapped REPLACE "-fno-builtin-(.*)" "LINKER:--wrap=\\1,-u,__wrap_\\1")
    target_link_options(${target} PRIVATE ${wrapped} "LINKER:--wrap=${string_compare}")
  endif()
  if(type MATCHES "SHARED|MODULE")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES bediv::bediv-hooks)
  elseif(type STREQUAL "EXECUTABLE")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES bediv::bediv)
  endif()
endfunction()

# Adds each property of a harness to CTest, as TARGET.PROPERTY. Further arguments are options for
# the command test. The harness names its properties when ctest starts, so the list is never stale.
function(bediv_add_tests target)
  set(options "")
  foreach(option ${ARGN})
    string(APPEND options " [==[${option}]==]")
  endforeach()
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}-properties.cmake")
  file(GENERATE OUTPUT "${script}" CONTENT "
set(harness [==[$<TARGET_FILE:${target}>]==])
execute_process(COMMAND \"\${harness}\" list OUTPUT_VARIABLE names RESULT_VARIABLE failed)
if(failed)
  add_test(${target}.list \"\${harness}\" list)
endif()
string(REGEX MATCHALL \"[^\\n]+\" names \"\${names}\")
set(cases \"\")
if(IS_DIRECTORY [==[${CMAKE_CURRENT_SOURCE_DIR}/bediv-cases]==])
  set(cases [==[--cases=${CMAKE_CURRENT_SOURCE_DIR}/bediv-cases]==])
endif()
foreach(name \${names})
  add_test(${target}.\${name} \"\${harness}\" test \${name} \${cases}${options})
endforeach()
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()
