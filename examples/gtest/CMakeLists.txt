# Properties of nlohmann/json, as tests of GoogleTest. It needs the packages nlohmann-json3-dev,
# libgtest-dev and libgmock-dev, and an installed bediv.
#
#   cmake -S . -B build && cmake --build build && ctest --test-dir build
#   BEDIV_OPTIONS='--time 1m' ctest --test-dir build
#   build/json_test --bediv fuzz Patch.TurnsOneIntoTheOther --time 10m
cmake_minimum_required(VERSION 3.20)
project(json_test CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(bediv REQUIRED)
find_package(GTest REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(json_test json_test.cc)
target_link_libraries(json_test PRIVATE nlohmann_json::nlohmann_json GTest::gmock GTest::gtest_main)
# The library is all in headers. One that is compiled would need this call too.
bediv_instrument(json_test)

enable_testing()
include(GoogleTest)
gtest_discover_tests(json_test)
