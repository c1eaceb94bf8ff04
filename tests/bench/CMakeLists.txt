# Built only on request, as the target `bench`. run.sh does that and runs it.

add_executable(bench_cases EXCLUDE_FROM_ALL main.cpp timer.cpp scratch.cpp hook_cases.cpp growth_cases.cpp
                                            tool_cases.cpp)
target_include_directories(bench_cases PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(bench_cases PRIVATE all_parts)
target_compile_definitions(bench_cases PRIVATE BENCH_TOOLS="${CMAKE_CURRENT_BINARY_DIR}"
                                               PLANGUARD_SOURCE="${PROJECT_SOURCE_DIR}")
add_custom_target(bench DEPENDS planguard bench_cases)

foreach(tool empty peak_memory)
  add_executable(bench_${tool} EXCLUDE_FROM_ALL ${tool}.cpp)
  link_for_fast_start(bench_${tool})
  add_dependencies(bench bench_${tool})
endforeach()
