# bediv::bediv is the library and its header.
if(NOT TARGET bediv::bediv)
  include("${CMAKE_CURRENT_LIST_DIR}/bedivTargets.cmake")
  # bediv_instrument may be given a target of any folder.
  set_target_properties(bediv::bediv bediv::bediv-hooks bediv::bediv-cc bediv::bediv-c++
                        PROPERTIES IMPORTED_GLOBAL TRUE)
endif()
include("${CMAKE_CURRENT_LIST_DIR}/bedivFunctions.cmake")
