file(GLOB assembly_sources CONFIGURE_DEPENDS cc/assembly/*.c)
add_library(bediv_assembly OBJECT ${assembly_sources})
set(assembly_objects $<TARGET_OBJECTS:bediv_assembly> $<TARGET_OBJECTS:bediv_base>)
add_executable(bediv-as cc/as.c ${assembly_objects})
set_target_properties(bediv-as PROPERTIES OUTPUT_NAME as
                      RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/libexec/bediv>)

set(wrapper_sources cc/cc.c cc/clang_stage.c cc/command_line.c cc/compiler.c cc/response_file.c
                    cc/stage.c)
add_executable(bediv-cc ${wrapper_sources} ${assembly_objects})
add_executable(bediv-c++ ${wrapper_sources} ${assembly_objects})
add_dependencies(bediv-cc bediv-as)
target_compile_definitions(bediv-c++ PRIVATE FOR_CXX)
add_executable(bediv::bediv-cc ALIAS bediv-cc)

# Makes a C string of a file.
function(embed name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} digits HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes ${digits})
  file(CONFIGURE OUTPUT ${name}.c CONTENT "const char ${name}[] = {${bytes}0};\n")
endfunction()
embed(html_style bediv/render/page.css)
embed(html_viewer bediv/render/viewer.js)

# From an archive, the tool takes only the parts of the engine that it uses.
add_library(bediv_parts STATIC $<TARGET_OBJECTS:bediv_base> $<TARGET_OBJECTS:bediv_engine>
                               ../src/coverage/hooks/clang.c ../src/coverage/hooks/comparisons.c
                               ../src/cli/main.c ../src/executor/program/fork_server.c
                               ../src/executor/program/signal_wrappers.c)
set_target_properties(bediv_parts PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

file(GLOB_RECURSE tool_sources CONFIGURE_DEPENDS bediv/*.c)
add_executable(bediv-tool ${tool_sources} ${CMAKE_CURRENT_BINARY_DIR}/html_style.c
                          ${CMAKE_CURRENT_BINARY_DIR}/html_viewer.c)
set_target_properties(bediv-tool PROPERTIES OUTPUT_NAME bediv)
add_executable(bediv::bediv-tool ALIAS bediv-tool)
target_include_directories(bediv-tool PRIVATE bediv)
target_link_libraries(bediv-tool bediv_parts ${system_libraries})
