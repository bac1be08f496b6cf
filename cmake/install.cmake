# Installation and packages. The folders are fixed, as bediv-cc finds the others from its own.
include(CMakePackageConfigHelpers)
write_basic_package_version_file(bedivConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
list(JOIN system_libraries " -l" pc_libraries)
list(JOIN export_flags " " pc_flags)
configure_file(cmake/bediv.pc.in bediv.pc @ONLY)

install(TARGETS bediv bediv-hooks EXPORT bediv ARCHIVE DESTINATION lib)
install(TARGETS bediv-cc bediv-c++ EXPORT bediv RUNTIME DESTINATION bin)
install(TARGETS bediv-as RUNTIME DESTINATION libexec/bediv)
install(TARGETS bediv-tool EXPORT bediv RUNTIME DESTINATION bin)
install(DIRECTORY include/ DESTINATION include)
install(FILES ${PROJECT_BINARY_DIR}/bediv.pc DESTINATION lib/pkgconfig)
install(EXPORT bediv NAMESPACE bediv:: FILE bedivTargets.cmake DESTINATION lib/cmake/bediv)
install(FILES cmake/bedivConfig.cmake cmake/bedivFunctions.cmake
              ${PROJECT_BINARY_DIR}/bedivConfigVersion.cmake DESTINATION lib/cmake/bediv)

foreach(program bediv bediv-cc bediv-c++)
  install(FILES share/bediv.1 DESTINATION share/man/man1 RENAME ${program}.1)
endforeach()
install(FILES share/completion.bash DESTINATION share/bash-completion/completions RENAME bediv)
install(FILES README.md CHANGELOG.md CONTRIBUTING.md LICENSE LICENSE-UNICODE
        DESTINATION share/doc/bediv)
install(DIRECTORY docs examples DESTINATION share/doc/bediv)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The bediv project")
set(CPACK_PACKAGE_VENDOR "${CPACK_PACKAGE_CONTACT}")
set(CPACK_PACKAGE_DESCRIPTION "A fuzzer and property-testing library for C and C++. It steers the
choices of a generator or a grammar, and runs libFuzzer's harnesses.")
set(CPACK_PACKAGE_FILE_NAME bediv-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "gcc | clang, binutils, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang, llvm, default-jre-headless, libasm-java")
include(CPack)
