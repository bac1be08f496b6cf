# The functions that a CMake project gets from find_package(bediv) or add_subdirectory.

# Lets any compiler include clang's <fuzzer/FuzzedDataProvider.h>.
function(bediv_impl_add_data_provider target)
  file(GLOB copies /usr/lib*/clang/*/include/fuzzer/FuzzedDataProvider.h
                   /usr/lib*/llvm*/lib/clang/*/include/fuzzer/FuzzedDataProvider.h)
  if(copies)
    list(GET copies -1 copy)
    target_compile_definitions(${target} PRIVATE "BD_IMPL_DATA_PROVIDER=\"${copy}\"")
  endif()
  set(headers "$<TARGET_PROPERTY:bediv::bediv,INTERFACE_INCLUDE_DIRECTORIES>")
  target_compile_options(${target} PRIVATE "-idirafter$<JOIN:${headers},>/bediv-fallback")
endfunction()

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
  list(TRANSFORM wrapped PREPEND -fno-builtin- OUTPUT_VARIABLE kept_as_calls)
  target_compile_options(${target} PRIVATE ${kept_as_calls})
  get_target_property(renamed bediv::bediv BEDIV_RENAMED)
  list(TRANSFORM renamed REPLACE ".+" "\\0=bd_impl_own\\0")
  target_compile_definitions(${target} PRIVATE ${renamed})
  bediv_impl_add_data_provider(${target})
  # The compiler's assembly is rewritten on its way through bediv-cc.
  if(TARGET bediv-cc) # bediv is a part of this build
    get_target_property(wrapper bediv-cc RUNTIME_OUTPUT_DIRECTORY)
    string(APPEND wrapper /bediv-cc)
    add_dependencies(${target} bediv-cc)
  else()
    get_target_property(wrapper bediv::bediv-cc LOCATION)
  endif()
  if(NOT wrapper MATCHES "[,\"]")
    target_compile_options(${target} PRIVATE
      "$<${gcc}:SHELL:-wrapper \"$<TARGET_FILE:bediv::bediv-cc>$<COMMA>--bediv-stage\">")
  endif()
  foreach(language C CXX)
    get_property(launcher TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER)
    if(CMAKE_${language}_COMPILER_ID STREQUAL "Clang" AND NOT CMAKE_${language}_COMPILER_ARG1)
      set_property(TARGET ${target} PROPERTY ${language}_COMPILER_LAUNCHER
                   "${wrapper}" --bediv-launch ${launcher})
    endif()
  endforeach()
  get_target_property(type ${target} TYPE)
  get_target_property(allocating bediv::bediv BEDIV_ALLOCATING)
  list(APPEND wrapped ${allocating})
  if(type STREQUAL "EXECUTABLE")
    get_target_property(signal_functions bediv::bediv BEDIV_SIGNAL_FUNCTIONS)
    list(APPEND wrapped ${signal_functions})
  endif()
  if(type MATCHES "SHARED|MODULE|EXECUTABLE")
    list(TRANSFORM wrapped REPLACE ".+" "LINKER:--wrap=\\0,-u,__wrap_\\0")
    target_link_options(${target} PRIVATE ${wrapped} LINKER:-u,bd_impl_increment_hooks)
  endif()
  if(type MATCHES "SHARED|MODULE")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES bediv::bediv-hooks)
  elseif(type STREQUAL "EXECUTABLE")
    # As an indirect dependency the library comes after the target's own, so a main in one of those,
    # such as GTest::gtest_main, is taken before bediv's.
    if(NOT TARGET bediv::impl-last)
      add_library(bediv::impl-last INTERFACE IMPORTED GLOBAL)
      target_link_libraries(bediv::impl-last INTERFACE bediv::bediv)
    endif()
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES bediv::impl-last)
    target_link_options(${target} PRIVATE LINKER:-u,bd_impl_link_fork_server)
  endif()
endfunction()

# Adds each property of a harness to CTest, as TARGET.PROPERTY. Further arguments are options for
# the command test. The harness names its properties when ctest starts, so the list is never stale.
function(bediv_add_tests target)
  set(options "")
  foreach(option ${ARGN})
    string(APPEND options " [==[${option}]==]")
  endforeach()
  if(options) # the environment's options count for more than these
    string(APPEND options " \${given}")
  endif()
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
separate_arguments(given UNIX_COMMAND \"\$ENV{BEDIV_OPTIONS}\")
foreach(name \${names})
  add_test(${target}.\${name} \"\${harness}\" test \${name} \${cases}${options})
endforeach()
")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}")
endfunction()

# bediv_add_campaign(NAME HARNESS... [OPTIONS OPTION...] [WORKING_DIRECTORY DIR])
# Adds the target NAME, which builds the harnesses and shares one budget among their properties. Its
# results go to bediv-out in the working folder, which is the current build folder by default.
function(bediv_add_campaign name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" WORKING_DIRECTORY OPTIONS)
  if(NOT given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "bediv_add_campaign(${name}) needs the targets of some harnesses")
  endif()
  if(NOT given_WORKING_DIRECTORY)
    set(given_WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  endif()
  list(TRANSFORM given_UNPARSED_ARGUMENTS REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE files)
  add_custom_target(${name} COMMAND bediv::bediv-tool fuzz ${files} ${given_OPTIONS}
                    WORKING_DIRECTORY "${given_WORKING_DIRECTORY}" USES_TERMINAL VERBATIM)
  add_dependencies(${name} ${given_UNPARSED_ARGUMENTS})
endfunction()
