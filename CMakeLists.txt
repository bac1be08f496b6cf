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
configure_file(include/bediv.h include/bediv.h COPYONLY)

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
# Each of these is a member of the archive by itself, and is linked only where it is needed.
set(hook_sources src/coverage/hooks/clang.c src/coverage/hooks/gcc.c
                 src/coverage/hooks/increments.c src/coverage/hooks/comparisons.c
                 src/coverage/hooks/strings.c src/coverage/hooks/cxx.c)
set(member_sources src/cli/main.c src/cli/preinit.c src/case/begin.c ${hook_sources})
list(TRANSFORM member_sources PREPEND ${PROJECT_SOURCE_DIR}/)
list(REMOVE_ITEM engine_sources ${base_sources} ${member_sources})

if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  set_source_files_properties(src/base/hash_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
  # gcc would clear a run's small structs with a string instruction, which is slow to start.
  add_compile_options(
    $<$<C_COMPILER_ID:GNU>:-mmemset-strategy=vector_loop:256:noalign$<COMMA>libcall:-1:noalign>)
endif()

# These files rely on the compiler to vectorise their loops.
set_source_files_properties(src/diversity/totals.c src/diversity/sketch.c src/diversity/columns.c
                            PROPERTIES COMPILE_OPTIONS -ftree-vectorize)

# A sanitizer follows frame pointers from an allocation of the case's to the code that asked for it.
set_source_files_properties(src/case/arena.c src/case/buf.c src/case/case.c
                            PROPERTIES COMPILE_OPTIONS -fno-omit-frame-pointer)

add_library(bediv_base OBJECT ${base_sources})
add_library(bediv_engine OBJECT ${engine_sources})

# The library shares a process with the subject, so its internal names must never clash with the
# subject's. All its files become one object, in which the hidden names are then made local. Its
# code gets a section of its own, by which a report tells its frames from the subject's.
add_custom_command(
  OUTPUT engine.o
  COMMAND ${CMAKE_LINKER} -r -o engine.o $<TARGET_OBJECTS:bediv_base> $<TARGET_OBJECTS:bediv_engine>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden --rename-section .text=bediv_text
          --rename-section .text.unlikely=bediv_text engine.o
  DEPENDS bediv_base bediv_engine $<TARGET_OBJECTS:bediv_base> $<TARGET_OBJECTS:bediv_engine>
  COMMAND_EXPAND_LISTS VERBATIM)

set(system_libraries m dl pthread)
# The hooks of a shared object look these up in the program when it is loaded.
set(export_flags -Wl,--export-dynamic-symbol=bd_impl_add_counters
                 -Wl,--export-dynamic-symbol=bd_impl_add_places
                 -Wl,--export-dynamic-symbol=bd_impl_add_calls
                 -Wl,--export-dynamic-symbol=bd_impl_add_comparisons
                 -Wl,--export-dynamic-symbol=bd_impl_add_increments)

add_library(bediv STATIC ${PROJECT_BINARY_DIR}/engine.o ${member_sources})
add_library(bediv::bediv ALIAS bediv)
target_include_directories(bediv INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
                                           $<INSTALL_INTERFACE:include>)
target_link_libraries(bediv INTERFACE ${system_libraries})
target_link_options(bediv INTERFACE ${export_flags}
  $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:-Wl,-u,bd_impl_link_preinit>)

# bediv_instrument needs the names of the wrapped functions. As properties of the target, they reach
# it both through add_subdirectory and in the installed package.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/coverage/hooks/wrapped.h)
file(READ src/coverage/hooks/wrapped.h wrapped_header)
string(REGEX MATCHALL " X\\([a-z0-9_]+" wrapped "${wrapped_header}")
string(REPLACE " X(" "" wrapped "${wrapped}")
string(REGEX MATCH "_ZN[A-Za-z0-9_]+" string_compare "${wrapped_header}")
set_target_properties(bediv PROPERTIES BEDIV_WRAPPED "${wrapped}"
                      BEDIV_STRING_COMPARE ${string_compare}
                      EXPORT_PROPERTIES "BEDIV_WRAPPED;BEDIV_STRING_COMPARE")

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
