# Built only on request, as the target `bench`. run.sh does that and runs it.

set(harness main.cpp timer.cpp scratch.cpp)
file(GLOB cases CONFIGURE_DEPENDS *_cases.cpp)
list(TRANSFORM harness PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
unify(sources ${harness} ${cases})
add_executable(bench_cases EXCLUDE_FROM_ALL ${sources})
target_include_directories(bench_cases PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(bench_cases PRIVATE all_parts)
target_compile_definitions(bench_cases PRIVATE BENCH_TOOLS="${CMAKE_CURRENT_BINARY_DIR}"
                                               PLANGUARD_SOURCE="${PROJECT_SOURCE_DIR}")
add_custom_target(bench DEPENDS planguard bench_cases)

foreach(tool empty peak_memory idle_supervisor)
  add_executable(bench_${tool} EXCLUDE_FROM_ALL ${tool}.cpp)
  link_for_fast_start(bench_${tool})
  add_dependencies(bench bench_${tool})
endforeach()
target_link_libraries(bench_idle_supervisor PRIVATE guard_sandbox)
