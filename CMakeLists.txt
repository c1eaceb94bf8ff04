cmake_minimum_required(VERSION 3.25)
project(planguard VERSION 1.0.0 DESCRIPTION "Keeps a coding agent's Plan mode to its plan" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(PLANGUARD_WERROR "Treat compiler warnings as errors" OFF)
option(PLANGUARD_SANITIZE "Build with ASan and UBSan, which need a dynamic link" OFF)
option(BUILD_TESTING "Build the tests" ON)

include(cmake/options.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

# Each folder is one library. A folder's own include path holds only the folders that it may use, so an
# include against the direction guard -> watch -> policy does not compile.
function(add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/guard/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  set(view ${CMAKE_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${view})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${view}/${name} SYMBOLIC)
  target_include_directories(${name} PUBLIC ${view})
endfunction()

add_layer(policy)
target_link_libraries(policy PRIVATE deps::yaml-cpp deps::utf8proc)

add_layer(watch)
target_link_libraries(watch PUBLIC policy deps::json PRIVATE deps::sqlite deps::uv deps::spdlog deps::cmark
                                                    deps::rapidjson)
target_compile_definitions(watch PUBLIC PLANGUARD_VERSION="${PROJECT_VERSION}")

add_layer(guard)
target_link_libraries(guard PUBLIC watch PRIVATE deps::rapidjson deps::dtl deps::seccomp deps::uv
                                                 deps::toml deps::md)
file(GLOB embedded CONFIGURE_DEPENDS guard/plugins/* config/policy.yaml)
embed_files(guard ${embedded})

add_executable(planguard guard/main.cpp)
target_link_libraries(planguard PRIVATE guard)
link_for_fast_start(planguard)
add_custom_command(TARGET planguard POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink planguard planguard-shell)

include(cmake/install.cmake OPTIONAL)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
