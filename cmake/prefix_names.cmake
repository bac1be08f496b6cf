# The library shares a process with the subject, so its internal names must never clash with the
# subject's. This gives each a prefix, in every member of ARCHIVE. The code also gets a section of
# its own, by which a report tells its frames from the subject's.
execute_process(COMMAND ${READELF} --syms --wide ${ARCHIVE} OUTPUT_VARIABLE table
                RESULT_VARIABLE failed)
string(REGEX MATCHALL "GLOBAL +HIDDEN +[0-9]+ [^\n]+" names "${table}")
list(TRANSFORM names REPLACE ".* " "")
list(FILTER names EXCLUDE REGEX "^(bd_|__sanitizer_|__x86)")
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE ".+" "\\0 bd_internal_\\0\n")
file(WRITE ${ARCHIVE}.names ${names})
if(NOT failed)
  execute_process(COMMAND ${OBJCOPY} --redefine-syms=${ARCHIVE}.names
                          --rename-section .text=bediv_text
                          --rename-section .text.unlikely=bediv_text ${ARCHIVE}
                  RESULT_VARIABLE failed)
endif()
file(REMOVE ${ARCHIVE}.names)
if(failed)
  file(REMOVE ${ARCHIVE})
  message(FATAL_ERROR "${READELF} or ${OBJCOPY} failed on ${ARCHIVE}: ${failed}")
endif()
