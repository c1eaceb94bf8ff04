cmake_minimum_required(VERSION 3.25)
project(planguard VERSION 1.2.0 DESCRIPTION "Keeps a coding agent's Plan mode to its plan" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(PLANGUARD_WERROR "Treat compiler warnings as errors" OFF)
option(PLANGUARD_SANITIZE "Build with ASan and UBSan, which need a dynamic link" OFF)
option(PLANGUARD_UNITY "Compile each folder as one source" ON)
option(BUILD_TESTING "Build the tests" ON)

include(cmake/options.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/parts.cmake)

add_compile_definitions(PLANGUARD_VERSION="${PROJECT_VERSION}")

# A part may use only those above it.
foreach(
  part
  policy/base
  policy/glob
  policy/config
  policy/shell
  policy/rules
  policy/plans
  policy/session
  watch/os
  watch/json
  watch/project
  watch/worklog
  watch/store
  watch/plans
  watch/verify
  watch/memory
  watch/exchange
  watch/daemon
  guard/sandbox
  guard/hosts
  guard/hosts/shared
  guard/hosts/wiring
  guard/hosts/opencode
  guard/hosts/claude
  guard/hosts/codex
  guard/hosts/gemini
  guard/hosts/copilot
  guard/hosts/registry
  guard/app/sessions
  guard/app/judge
  guard/app/plans
  guard/app/shell
  guard/app/memory
  guard/app/verify
  guard/app/hook
  guard/app/ci
  guard/app/review
  guard/app/setup
  guard/app/overview
  guard/app/watcher
  guard/front/output
  guard/front/shell
  guard/front/memory
  guard/front/mcp
  guard/front/hook
  guard/front/web
  guard/front/cli)
  add_subdirectory(${part})
endforeach()

add_executable(planguard guard/main.cpp)
target_link_libraries(planguard PRIVATE guard_front_cli)
link_for_fast_start(planguard)
add_custom_command(TARGET planguard POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink planguard planguard-shell)

include(cmake/install.cmake OPTIONAL)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
