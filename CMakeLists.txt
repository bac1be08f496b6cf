cmake_minimum_required(VERSION 3.18)

file(STRINGS include/bediv.h version_line REGEX "define BEDIV_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(bediv VERSION ${version} LANGUAGES C
        DESCRIPTION "Generator-based, coverage-guided fuzzing and property testing")

option(BEDIV_TESTS "Build the tests, which need cmocka and Python" OFF)
option(BEDIV_WERROR "Treat warnings as errors" OFF)

string(COMPARE EQUAL "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" is_top_level)
if(NOT is_top_level)
  # A project that includes bediv wants a fast fuzzer in any kind of build, and its own options
  # are for its own code.
  set_directory_properties(PROPERTIES COMPILE_OPTIONS -O2 LINK_OPTIONS "")
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()

find_path(XXHASH_INCLUDE_DIR xxhash.h)
if(NOT XXHASH_INCLUDE_DIR)
  message(FATAL_ERROR "bediv needs xxhash.h, version 0.8 or later. Install libxxhash-dev "
                      "(xxhash-devel on Fedora), or give its folder as -DXXHASH_INCLUDE_DIR=DIR.")
endif()

# The build folder is laid out like an installation, so its bediv-cc works as it is.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include include/*)
foreach(header ${headers})
  configure_file(include/${header} include/${header} COPYONLY)
endforeach()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
add_compile_definitions(_GNU_SOURCE)
include_directories(include src)
include_directories(SYSTEM ${XXHASH_INCLUDE_DIR})
# A C++ property leaves by an exception, which passes through the library's frames.
add_compile_options(-fasynchronous-unwind-tables -fno-lto -fno-semantic-interposition
                    -Wall -Wextra -Wshadow -Wconversion
                    -Wstrict-prototypes -Wmissing-prototypes -Wno-missing-field-initializers
                    $<$<BOOL:${BEDIV_WERROR}>:-Werror>)

# ---- The library ----

file(GLOB base_sources CONFIGURE_DEPENDS src/base/*.c)
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB hook_sources CONFIGURE_DEPENDS src/coverage/hooks/*.c)
# The tools and the unit tests link the engine without these.
set(member_sources src/cli/main.c src/cli/preinit.c src/cli/before_main.c
                   src/cli/main_call.c src/cli/test_call.c src/case/begin.c
                   src/executor/no_harness.c src/executor/program/fork_server.c
                   src/executor/program/signal_wrappers.c)
list(TRANSFORM member_sources PREPEND ${PROJECT_SOURCE_DIR}/)
list(APPEND member_sources ${hook_sources})
list(REMOVE_ITEM engine_sources ${base_sources} ${member_sources})

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(src/base/hash_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
  # These run in the middle of the subject's code, whose vector registers are not saved. Without
  # optimisation, a compiler may call the C library to fill a struct.
  set_source_files_properties(src/coverage/cmp_trace.c src/coverage/cmp_log.c src/coverage/cmp_patch.c
                              PROPERTIES COMPILE_OPTIONS "-O2;-mno-sse;-mno-mmx;-fno-sanitize=all")
  # gcc would clear a run's small structs with a string instruction, which is slow to start.
  add_compile_options(
    $<$<C_COMPILER_ID:GNU>:-mmemset-strategy=vector_loop:256:noalign$<COMMA>libcall:-1:noalign>)
endif()

# These files rely on the compiler to vectorise their loops.
set_source_files_properties(src/diversity/totals.c src/diversity/sketch.c src/diversity/columns.c
                            src/coverage/trace.c
                            PROPERTIES COMPILE_OPTIONS -ftree-vectorize)

# A sanitizer follows frame pointers from an allocation of the case's to the code that asked for it.
set_source_files_properties(src/case/arena.c src/case/buf.c src/case/case.c
                            PROPERTIES COMPILE_OPTIONS -fno-omit-frame-pointer)

# Each wrapper there must end in a jump.
set_source_files_properties(src/coverage/hooks/allocations.c
                            PROPERTIES COMPILE_OPTIONS "-O2;-foptimize-sibling-calls;-fno-sanitize=all")

add_library(bediv_base OBJECT ${base_sources})
add_library(bediv_engine OBJECT ${engine_sources})

# bediv-cc reads the same lists, as macros.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/coverage/hooks/names.h)
file(READ src/coverage/hooks/names.h names_header)
function(read_names variable macro)
  string(REGEX MATCH "#define ${macro}[^#]*" definition "${names_header}")
  string(REGEX MATCHALL " X\\([a-z0-9_]+" names "${definition}")
  string(REPLACE " X(" "" names "${names}")
  set(${variable} "${names}" PARENT_SCOPE)
endfunction()
read_names(wrapped WRAPPED_FUNCTIONS)
read_names(allocating ALLOCATING_FUNCTIONS)
read_names(signal_functions SIGNAL_FUNCTIONS)
read_names(renamed RENAMED_HOOKS)
read_names(export_flags PROGRAM_EXPORTS)
list(TRANSFORM export_flags PREPEND -Wl,--export-dynamic-symbol=)
set(system_libraries m dl pthread)

add_library(bediv STATIC $<TARGET_OBJECTS:bediv_base> $<TARGET_OBJECTS:bediv_engine>
                         ${member_sources})
add_library(bediv::bediv ALIAS bediv)
add_custom_command(TARGET bediv POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -DARCHIVE=$<TARGET_FILE:bediv> -DREADELF=${CMAKE_READELF}
          -DOBJCOPY=${CMAKE_OBJCOPY} -P ${PROJECT_SOURCE_DIR}/cmake/prefix_names.cmake)
target_include_directories(bediv INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                           $<INSTALL_INTERFACE:include>)
# There a test program finds bediv-cases/, wherever it runs.
target_compile_definitions(bediv INTERFACE "BD_IMPL_SOURCE_FOLDER=\"$<TARGET_PROPERTY:SOURCE_DIR>\"")
target_link_libraries(bediv INTERFACE ${system_libraries})
target_link_options(bediv INTERFACE ${export_flags}
  $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-Wl,-u,bd_impl_link_preinit>)

# As properties of the target, the lists reach bediv_instrument both through add_subdirectory and in
# the installed package.
set_target_properties(bediv PROPERTIES BEDIV_WRAPPED "${wrapped}" BEDIV_RENAMED "${renamed}"
                      BEDIV_SIGNAL_FUNCTIONS "${signal_functions}" BEDIV_ALLOCATING "${allocating}"
                      EXPORT_PROPERTIES "BEDIV_ALLOCATING;BEDIV_WRAPPED;BEDIV_RENAMED;BEDIV_SIGNAL_FUNCTIONS")

add_library(bediv-hooks STATIC ${hook_sources})
target_compile_definitions(bediv-hooks PRIVATE FOR_SHARED_OBJECTS)
add_library(bediv::bediv-hooks ALIAS bediv-hooks)

add_subdirectory(tools)
include(cmake/bedivFunctions.cmake)
if(is_top_level)
  add_subdirectory(jvm)
  include(cmake/install.cmake)
endif()

if(BEDIV_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
