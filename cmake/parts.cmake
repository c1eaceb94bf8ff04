# Each folder with a CMakeLists.txt is one library, a "part". Its include path holds only its own headers and
# those of the parts that it uses, so an include against the stated direction does not compile.

# Sets `result` to one generated source for each folder, which includes that folder's sources. Parsing the
# libraries' headers once for a folder, and not for each file, more than halves a build and clang-tidy. So
# the files of one folder share their unnamed namespace.
function(unify result)
  if(NOT PLANGUARD_UNITY)
    set(${result} ${ARGN} PARENT_SCOPE)
    return()
  endif()
  set(folders "")
  foreach(source IN LISTS ARGN)
    get_filename_component(folder ${source} DIRECTORY)
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${folder})
    string(MAKE_C_IDENTIFIER ${folder} folder)
    list(APPEND folders ${folder})
    file(RELATIVE_PATH source ${CMAKE_BINARY_DIR}/unified ${source})
    string(APPEND text_${folder} "#include \"${source}\"  // NOLINT(bugprone-suspicious-include)\n")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(unified "")
  foreach(folder IN LISTS folders)
    # Clang's analyzer looks into included sources only under this name.
    set(path ${CMAKE_BINARY_DIR}/unified/UnifiedSource_${folder}.cpp)
    file(CONFIGURE OUTPUT ${path} CONTENT "${text_${folder}}" @ONLY)
    list(APPEND unified ${path})
  endforeach()
  set(${result} ${unified} PARENT_SCOPE)
endfunction()

# add_part([COLD|SMALL] [USES part...] [LINKS library...]) makes the current folder a library: watch_store for watch/store.
# Subfolders belong to it, unless they are parts themselves. A COLD part is on no path whose speed matters, and is
# optimised less to shorten the build. A SMALL one runs once in every hook call, which pays more for each page of
# code that it touches than for its instructions.
function(add_part)
  cmake_parse_arguments(PARSE_ARGV 0 part "COLD;SMALL" "" "USES;LINKS")
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(MAKE_C_IDENTIFIER ${folder} name)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.cpp *.hpp)
  file(GLOB_RECURSE inner_parts RELATIVE ${PROJECT_SOURCE_DIR} CMakeLists.txt)
  list(REMOVE_ITEM inner_parts ${folder}/CMakeLists.txt)
  list(FILTER files EXCLUDE REGEX "/${PLANGUARD_OTHER_OS}/")
  list(TRANSFORM inner_parts REPLACE "CMakeLists.txt$" "")
  foreach(prefix IN LISTS inner_parts)
    list(FILTER files EXCLUDE REGEX "^${prefix}")
  endforeach()

  set(view ${CMAKE_BINARY_DIR}/views/${name})
  file(REMOVE_RECURSE ${view})
  file(MAKE_DIRECTORY ${view})
  set(sources "")
  foreach(path IN LISTS files)
    if(path MATCHES "\\.hpp$")
      get_filename_component(parent ${view}/${path} DIRECTORY)
      file(MAKE_DIRECTORY ${parent})
      file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${path} ${view}/${path} SYMBOLIC)
    else()
      list(APPEND sources ${PROJECT_SOURCE_DIR}/${path})
    endif()
  endforeach()

  foreach(used IN LISTS part_USES)
    # CMake itself would accept a cycle among static libraries.
    if(NOT TARGET ${used})
      message(FATAL_ERROR "${folder} uses ${used}, which does not come before it in the top CMakeLists.txt.")
    endif()
  endforeach()
  unify(sources ${sources})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${view})
  target_link_libraries(${name} PUBLIC ${part_USES} PRIVATE ${part_LINKS})
  target_link_libraries(all_parts INTERFACE ${name})
  if(part_SMALL)
    target_precompile_headers(${name} REUSE_FROM small_common_headers)
    target_compile_options(${name} PRIVATE $<$<CONFIG:Release>:-Os>)
  else()
    target_precompile_headers(${name} REUSE_FROM common_headers)
    target_compile_options(${name} PRIVATE $<$<AND:$<BOOL:${part_COLD}>,$<CONFIG:Release>>:-O1>)
  endif()
endfunction()

add_library(all_parts INTERFACE)

file(CONFIGURE OUTPUT ${CMAKE_BINARY_DIR}/empty.cpp CONTENT "")
# GCC takes a precompiled header under -Os only if it was made that way.
foreach(target common_headers small_common_headers)
  add_library(${target} OBJECT ${CMAKE_BINARY_DIR}/empty.cpp)
  target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common.hpp)
  target_link_libraries(${target} PRIVATE fmt_library)
endforeach()
target_compile_options(small_common_headers PRIVATE $<$<CONFIG:Release>:-Os>)
