# libFuzzer targets, which need Clang. run.sh builds them in a folder of their own; any other build only lists
# them for the linters.

set(root ${PROJECT_SOURCE_DIR})
file(GLOB_RECURSE policy_sources CONFIGURE_DEPENDS ${root}/policy/*.cpp)
list(FILTER policy_sources INCLUDE REGEX "/policy/(text|config|shell)/|/(glob|wildcard|plan_name)\\.cpp$")
set(memory_sources checkpoint checkpoint_files entry entry_file_reader entry_file_writer handoff_document
                   markdown_lines reading todo_file)
list(TRANSFORM memory_sources REPLACE ".+" "${root}/watch/memory/\\0.cpp")

add_library(fuzzing INTERFACE)
target_include_directories(fuzzing INTERFACE ${root} ${root}/tests)
target_link_libraries(fuzzing INTERFACE deps::yaml-cpp deps::utf8proc deps::json deps::rapidjson)

add_custom_target(fuzzers)
set(names glob importers json patch policy settings shell_list)
if(NOT PLANGUARD_FUZZ)
  list(TRANSFORM names APPEND .cpp)
  add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${names})
  target_link_libraries(fuzz_sources PRIVATE fuzzing)
  return()
endif()

target_compile_options(fuzzing INTERFACE -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
                                               -gline-tables-only -D_GLIBCXX_ASSERTIONS)
target_link_options(fuzzing INTERFACE -fsanitize=fuzzer,address,undefined)

add_library(
  fuzzed STATIC EXCLUDE_FROM_ALL
  ${policy_sources} ${memory_sources} ${root}/watch/json/json.cpp ${root}/watch/disk/clock.cpp
  ${root}/watch/disk/file.cpp ${root}/guard/paths/patch.cpp ${root}/guard/install/json_outline.cpp
  ${root}/guard/install/json_rewrite.cpp)
target_link_libraries(fuzzed PUBLIC fuzzing)

foreach(name IN LISTS names)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(fuzz_${name} PRIVATE fuzzed)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
