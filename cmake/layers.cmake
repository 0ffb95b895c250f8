# mastic_layer(NAME [HOT] [USES layers...] [LIBRARIES targets...])
#
# Builds src/NAME as a library. Its include path holds only its own folder and the layers that it
# uses, so an include that points the wrong way does not compile. HOT layers loop over values.
function(mastic_layer name)
  cmake_parse_arguments(LAYER "HOT" "" "USES;LIBRARIES" ${ARGN})
  set(folder "${PROJECT_SOURCE_DIR}/src/${name}")
  set(view "${PROJECT_BINARY_DIR}/layers/${name}")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${folder}" "${view}/${name}" SYMBOLIC)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cc")
  add_library(mastic_${name} STATIC ${sources})
  target_include_directories(mastic_${name} PUBLIC "${view}")
  list(TRANSFORM LAYER_USES PREPEND mastic_)
  target_link_libraries(mastic_${name} PUBLIC ${LAYER_USES} ${LAYER_LIBRARIES})
  # Nearly every file reads these.
  if(name STREQUAL "base")
    target_precompile_headers(mastic_base PRIVATE <algorithm> <chrono> <filesystem> <fmt/format.h>
                              <functional> <map> <mutex> <nlohmann/json.hpp> <set> <span> <thread>)
  else()
    target_precompile_headers(mastic_${name} REUSE_FROM mastic_base)
  endif()
  if(LAYER_HOT)
    target_compile_options(mastic_${name} PRIVATE $<$<CONFIG:Release>:-O3>)
  endif()
endfunction()
