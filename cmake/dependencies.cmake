# Finds each library as deps::<name>, as a static archive or as headers alone.

function(find_dependency_named name header package)
  find_path(${name}_INCLUDE ${header})
  if(ARGN)
    find_library(${name}_ARCHIVE NAMES ${ARGN})
  endif()
  if(NOT ${name}_INCLUDE OR (ARGN AND NOT ${name}_ARCHIVE))
    message(FATAL_ERROR "${name} is missing. Run ./dev build, or install ${package}.")
  endif()
  add_library(deps::${name} INTERFACE IMPORTED)
  target_include_directories(deps::${name} INTERFACE ${${name}_INCLUDE})
  target_link_libraries(deps::${name} INTERFACE ${${name}_ARCHIVE})
endfunction()

find_dependency_named(yaml-cpp yaml-cpp/yaml.h libyaml-cpp-dev libyaml-cpp.a)
find_dependency_named(utf8proc utf8proc.h libutf8proc-dev libutf8proc.a)
find_dependency_named(sqlite sqlite3.h libsqlite3-dev libsqlite3.a)
find_dependency_named(uv uv.h libuv1-dev libuv_a.a libuv.a)
find_dependency_named(cmark cmark-gfm.h libcmark-gfm-dev libcmark-gfm.a)
find_dependency_named(cmark_extensions cmark-gfm-core-extensions.h libcmark-gfm-extensions-dev
                      libcmark-gfm-extensions.a)
# Only as a library of its own does CMake link it before cmark, which it needs.
add_library(cmark_extensions_archive STATIC IMPORTED)
set_target_properties(cmark_extensions_archive PROPERTIES IMPORTED_LOCATION ${cmark_extensions_ARCHIVE}
                                                          INTERFACE_LINK_LIBRARIES deps::cmark)
set_target_properties(deps::cmark_extensions PROPERTIES INTERFACE_LINK_LIBRARIES cmark_extensions_archive)
find_dependency_named(event event2/http.h libevent-dev libevent.a)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_dependency_named(seccomp seccomp.h libseccomp-dev libseccomp.a)
else()
  add_library(deps::seccomp INTERFACE IMPORTED)
endif()
find_dependency_named(zstd zstd.h libzstd-dev libzstd.a)
find_dependency_named(md sha2.h libmd-dev libmd.a)
find_dependency_named(spdlog spdlog/spdlog.h libspdlog-dev)
find_dependency_named(rapidjson rapidjson/reader.h rapidjson-dev)
find_dependency_named(dtl dtl/dtl.hpp libdtl-dev)
find_dependency_named(toml toml++/toml.h libtomlplusplus-dev)

find_dependency_named(fmt fmt/format-inl.h libfmt-dev)

target_compile_definitions(deps::spdlog INTERFACE SPDLOG_FMT_EXTERNAL)
add_library(fmt_static STATIC ${PROJECT_SOURCE_DIR}/cmake/fmt.cpp)
target_link_libraries(fmt_static PUBLIC deps::fmt)

# The review page's highlighter, which is embedded.
find_path(PRISM_COMPONENTS prism-core.min.js PATHS /usr/share/nodejs/prismjs/components)
if(NOT PRISM_COMPONENTS)
  message(FATAL_ERROR "Prism is missing. Run ./dev build, or install node-prismjs.")
endif()
