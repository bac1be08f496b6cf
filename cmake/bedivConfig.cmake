# bediv::bediv is the library and its header.
include("${CMAKE_CURRENT_LIST_DIR}/bedivTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/bedivFunctions.cmake")
