# libFuzzer targets, which need Clang and PLANGUARD_SANITIZE. Any other build only lists them for the linters.

# For the one that compares two parsers.
find_dependency_named(peer_json nlohmann/json.hpp nlohmann-json3-dev)

add_custom_target(fuzzers)
set(names glob importers json patch plan policy record settings shell_list)
if(NOT PLANGUARD_FUZZ)
  list(TRANSFORM names APPEND .cpp)
  add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${names})
  target_include_directories(fuzz_sources PRIVATE ..)
  target_link_libraries(fuzz_sources PRIVATE all_parts)
  return()
endif()

# Each links only the part that it reads through, so that no more than that is built.
set(glob_part policy_glob)
set(importers_part watch_exchange)
set(json_part watch_json)
set(patch_part policy_rules)
set(plan_part policy_plans)
set(policy_part policy_plans)
set(record_part watch_plans)
set(settings_part guard_hosts_wiring)
set(shell_list_part policy_shell)

foreach(name IN LISTS names)
  add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
  target_include_directories(fuzz_${name} PRIVATE ..)
  target_link_libraries(fuzz_${name} PRIVATE ${${name}_part})
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
