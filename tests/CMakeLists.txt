find_package(GTest CONFIG REQUIRED)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.cc)
add_executable(unit_tests ${unit_sources})
target_link_libraries(unit_tests PRIVATE mastic_jobs GTest::gtest_main)

add_library(fault_shim MODULE support/fault_shim.cc)
set_target_properties(fault_shim PROPERTIES CXX_VISIBILITY_PRESET default)

# Without MASTIC_FUZZ these are only compiled, so that they stay in step and are linted.
add_library(fuzz_entries OBJECT fuzz/file_fuzzer.cc fuzz/text_fuzzer.cc)
target_link_libraries(fuzz_entries PRIVATE mastic_sql)
set_target_properties(fuzz_entries PROPERTIES UNITY_BUILD OFF)
if(MASTIC_FUZZ)
  add_executable(file_fuzzer fuzz/file_fuzzer.cc)
  target_link_libraries(file_fuzzer PRIVATE mastic_formats -fsanitize=fuzzer)
  add_executable(text_fuzzer fuzz/text_fuzzer.cc ../src/sql/quality/dqdl.cc)
  target_include_directories(text_fuzzer PRIVATE ../src)
  target_link_libraries(text_fuzzer PRIVATE mastic_expr -fsanitize=fuzzer)
endif()
