# bediv-jvm is built where a JDK and ASM are. It loads a JVM as it runs, and so links none.
find_package(Java 11 QUIET COMPONENTS Development)
if(Java_JAVAC_EXECUTABLE)
  get_filename_component(javac ${Java_JAVAC_EXECUTABLE} REALPATH)
  get_filename_component(jdk ${javac}/../.. ABSOLUTE)
  find_path(JDK_INCLUDE_DIR jvmti.h HINTS ${jdk}/include)
endif()
set(jar_folders /usr/share/java /usr/share/java/objectweb-asm /usr/local/share/java)
find_file(ASM_JAR asm.jar PATHS ${jar_folders})
find_file(ASM_COMMONS_JAR asm-commons.jar PATHS ${jar_folders})
if(NOT Java_FOUND OR NOT JDK_INCLUDE_DIR OR NOT ASM_JAR OR NOT ASM_COMMONS_JAR)
  message(STATUS "A JDK (11 or later) or ASM is missing, so bediv-jvm is not built")
  return()
endif()

set(jars ${PROJECT_BINARY_DIR}/lib/bediv)

# add_jar_of(FOLDER MANIFEST JAVAC_OPTION...)
function(add_jar_of name manifest)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.java)
  file(CONFIGURE OUTPUT ${name}.mf CONTENT "${manifest}\n")
  add_custom_command(
    OUTPUT ${jars}/${name}.jar
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${name}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${name} ${jars}
    # Plain concatenation spares each new JVM the start of its machinery for lambdas.
    COMMAND ${Java_JAVAC_EXECUTABLE} -source 11 -target 11 -XDstringConcat=inline
            -Xlint:all,-options,-path $<$<BOOL:${BEDIV_WERROR}>:-Werror> ${ARGN} -d ${name} ${sources}
    COMMAND ${Java_JAR_EXECUTABLE} cfm ${jars}/${name}.jar ${name}.mf -C ${name} .
    DEPENDS ${sources} ${CMAKE_CURRENT_BINARY_DIR}/${name}.mf
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

add_jar_of(host "Premain-Class: bediv.Agent"
           --add-exports java.base/jdk.internal.misc=ALL-UNNAMED)
# ASM stays where the system has it.
string(REPLACE " " "%20" asm_urls "file:${ASM_JAR};file:${ASM_COMMONS_JAR}")
list(JOIN asm_urls "\n  " asm_urls)
add_jar_of(agent "Class-Path: ${asm_urls}" -cp ${ASM_JAR}:${ASM_COMMONS_JAR})

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(bediv-jvm ${sources} ../src/cli/preinit.c ${jars}/host.jar ${jars}/agent.jar)
target_include_directories(bediv-jvm SYSTEM PRIVATE ${JDK_INCLUDE_DIR} ${JDK_INCLUDE_DIR}/linux)
target_link_libraries(bediv-jvm bediv_parts ${system_libraries})

install(TARGETS bediv-jvm RUNTIME DESTINATION bin)
install(FILES ${jars}/host.jar ${jars}/agent.jar DESTINATION lib/bediv)
install(FILES ../share/bediv.1 DESTINATION share/man/man1 RENAME bediv-jvm.1)
install(FILES ../share/completion.bash DESTINATION share/bash-completion/completions
        RENAME bediv-jvm)
