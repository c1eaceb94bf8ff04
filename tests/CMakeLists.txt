find_dependency_named(catch2 catch2/catch.hpp catch2)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support EXCLUDE REGEX "/main\\.cpp$")
unify(support ${support})
configure_file(support/build_facts.cpp.in build_facts.cpp @ONLY)
add_library(test_main OBJECT support/main.cpp ${CMAKE_CURRENT_BINARY_DIR}/build_facts.cpp)
target_include_directories(test_main PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(test_main PRIVATE -O0)
add_library(test_support OBJECT ${support})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC all_parts deps::catch2)

if(PLANGUARD_OS STREQUAL "linux")
  # Only so that the linters read the other back end too.
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/watch/os/posix/*.cpp ${PROJECT_SOURCE_DIR}/guard/sandbox/posix/*.cpp)
  unify(sources ${sources})
  add_library(posix_sources OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(posix_sources PRIVATE all_parts)
endif()

# Optimising Catch2's macros takes far longer than running them.
target_compile_options(test_support PUBLIC -O0)

target_precompile_headers(test_support PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common.hpp <catch2/catch.hpp>)

foreach(suite unit cli)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${suite}/*.cpp)
  if(PLANGUARD_OS STREQUAL "posix")
    list(FILTER sources EXCLUDE REGEX "/cli/shell/.*_test\\.cpp$")
  endif()
  unify(sources ${sources})
  add_executable(${suite}_tests ${sources})
  target_link_libraries(${suite}_tests PRIVATE test_main test_support)
  target_precompile_headers(${suite}_tests REUSE_FROM test_support)
  add_test(NAME ${suite} COMMAND ${suite}_tests)
endforeach()
add_dependencies(cli_tests installable)

foreach(extra bench fuzz)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${extra}/CMakeLists.txt)
    add_subdirectory(${extra})
  endif()
endforeach()
