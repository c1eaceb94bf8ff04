# Finds each library as deps::<name>.

# The words after `package` are the library's names; without any, it is headers alone. A static program needs
# every library as an archive, so a single shared one makes the link dynamic.
function(find_dependency_named name header package)
  find_path(${name}_INCLUDE ${header})
  if(ARGN)
    set(archives "")
    if(PLANGUARD_STATIC)
      list(TRANSFORM ARGN REPLACE ".+" "lib\\0.a" OUTPUT_VARIABLE archives)
    endif()
    find_library(${name}_LIBRARY NAMES ${archives} ${ARGN})
  endif()
  if(NOT ${name}_INCLUDE OR (ARGN AND NOT ${name}_LIBRARY))
    message(FATAL_ERROR "${name} is missing. On Debian, run ./dev build or install ${package}. "
                        "Elsewhere, install it and name its prefix in CMAKE_PREFIX_PATH.")
  endif()
  if(ARGN AND PLANGUARD_STATIC AND NOT ${name}_LIBRARY MATCHES "\\.a$")
    message(WARNING "${name} has no static archive here, so planguard is linked dynamically and starts more slowly.")
    set(PLANGUARD_STATIC OFF PARENT_SCOPE)
  endif()
  add_library(deps::${name} INTERFACE IMPORTED)
  target_include_directories(deps::${name} INTERFACE ${${name}_INCLUDE})
  target_link_libraries(deps::${name} INTERFACE ${${name}_LIBRARY})
endfunction()

find_dependency_named(yaml-cpp yaml-cpp/yaml.h libyaml-cpp-dev yaml-cpp)
find_dependency_named(utf8proc utf8proc.h libutf8proc-dev utf8proc)
find_dependency_named(sqlite sqlite3.h libsqlite3-dev sqlite3)
find_dependency_named(uv uv.h libuv1-dev uv_a uv)
find_dependency_named(cmark cmark-gfm.h libcmark-gfm-dev cmark-gfm)
find_dependency_named(cmark_extensions cmark-gfm-core-extensions.h libcmark-gfm-extensions-dev cmark-gfm-extensions)
# Only as a library of its own does CMake link it before cmark, which it needs.
add_library(cmark_extensions_library UNKNOWN IMPORTED)
set_target_properties(cmark_extensions_library PROPERTIES IMPORTED_LOCATION ${cmark_extensions_LIBRARY}
                                                          INTERFACE_LINK_LIBRARIES deps::cmark)
set_target_properties(deps::cmark_extensions PROPERTIES INTERFACE_LINK_LIBRARIES cmark_extensions_library)
find_dependency_named(event event2/http.h libevent-dev event)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  find_dependency_named(seccomp seccomp.h libseccomp-dev seccomp)
else()
  add_library(deps::seccomp INTERFACE IMPORTED)
endif()
find_dependency_named(zstd zstd.h libzstd-dev zstd)
find_dependency_named(md sha2.h libmd-dev md)
find_dependency_named(spdlog spdlog/spdlog.h libspdlog-dev)
find_dependency_named(rapidjson rapidjson/reader.h rapidjson-dev)
find_dependency_named(dtl dtl/dtl.hpp libdtl-dev)
find_dependency_named(toml toml++/toml.h libtomlplusplus-dev)
target_compile_definitions(deps::spdlog INTERFACE SPDLOG_FMT_EXTERNAL)

add_library(fmt_library INTERFACE)
if(PLANGUARD_STATIC)
  find_dependency_named(fmt fmt/format-inl.h libfmt-dev)
  add_library(fmt_static STATIC ${PROJECT_SOURCE_DIR}/cmake/fmt.cpp)
  target_link_libraries(fmt_static PUBLIC deps::fmt)
  target_link_libraries(fmt_library INTERFACE fmt_static)
else()
  find_dependency_named(fmt fmt/format.h libfmt-dev fmt)
  target_link_libraries(fmt_library INTERFACE deps::fmt)
  # From fmt 12.2 on, fmt/core.h declares fmt::format only on request.
  target_compile_definitions(fmt_library INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()

# Leaves a file that has this text as it is, so that nothing is compiled again.
function(write_if_different path text)
  file(WRITE ${path}.new "${text}")
  file(COPY_FILE ${path}.new ${path} ONLY_IF_DIFFERENT)
endfunction()

# dtl 1.20 declares a setter const, which Clang 19 refuses even where nothing calls it. So the build
# uses a corrected copy.
file(GLOB dtl_headers RELATIVE ${dtl_INCLUDE} ${dtl_INCLUDE}/dtl/*.hpp)
foreach(header IN LISTS dtl_headers)
  file(READ ${dtl_INCLUDE}/${header} text)
  string(REPLACE "enableTrivial () const" "enableTrivial ()" text "${text}")
  write_if_different(${CMAKE_BINARY_DIR}/corrected/${header} "${text}")
endforeach()
set_target_properties(deps::dtl PROPERTIES INTERFACE_INCLUDE_DIRECTORIES ${CMAKE_BINARY_DIR}/corrected)
