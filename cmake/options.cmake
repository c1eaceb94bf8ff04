# Compiler and linker settings shared by every target.

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  set(PLANGUARD_OS linux CACHE STRING "The back end for system calls: linux or posix")
else()
  set(PLANGUARD_OS posix CACHE STRING "The back end for system calls: linux or posix")
endif()
set(PLANGUARD_OTHER_OS linux posix)
list(REMOVE_ITEM PLANGUARD_OTHER_OS ${PLANGUARD_OS})

string(COMPARE EQUAL ${PLANGUARD_OS} linux static_by_default)
option(PLANGUARD_STATIC "Link one static program, which starts faster" ${static_by_default})

set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports overlaps and overruns that do not exist inside std::string (GCC bug 105651 is one).
  add_compile_options(-Wno-restrict -Wno-array-bounds -Wno-stringop-overflow -Wno-stringop-overread)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
  # libstdc++ 12's stable_sort calls a function that it has deprecated itself.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(PLANGUARD_WERROR)
  add_compile_options(-Werror)
endif()

if(PLANGUARD_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -g1 -D_GLIBCXX_ASSERTIONS)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    set(PLANGUARD_FUZZ ON)
    # The stack's depth varies with its random start, and so would steer each run differently.
    add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth)
  endif()
  add_link_options(-fsanitize=address,undefined)
else()
  add_compile_options(-ffunction-sections -fdata-sections)
endif()

# A host starts the program before every tool call, and loading shared libraries would cost more than the
# call itself.
function(link_for_fast_start target)
  if(PLANGUARD_STATIC AND NOT PLANGUARD_SANITIZE AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${target} PRIVATE -static -Wl,--gc-sections)
    # SQLite's extensions, libuv's user lookup and libevent's name lookup are never used, and would need shared
    # libraries at run time.
    foreach(symbol dlopen getpwuid_r getaddrinfo getprotobynumber getservbyname)
      target_link_options(${target} PRIVATE -Wl,--wrap=${symbol} -Wl,--defsym=__wrap_${symbol}=abort)
    endforeach()
    # With these, the first exception would sort every unwinding table: thirty times the cost of a hook call.
    target_link_options(${target} PRIVATE -Wl,--eh-frame-hdr)
    foreach(symbol __register_frame_info __deregister_frame_info)
      target_link_options(${target} PRIVATE -Wl,--wrap=${symbol} -Wl,--defsym=__wrap_${symbol}=0)
    endforeach()
    # Libraries include <iostream>, but nothing uses std::cout. Setting it up is 3% of a call; this does nothing.
    set(symbol _ZNSt8ios_base4InitC1Ev)
    target_link_options(${target} PRIVATE -Wl,--wrap=${symbol} -Wl,--defsym=__wrap_${symbol}=__errno_location)
    # glibc asks /proc where the program lies, for shared libraries that it never loads.
    target_link_options(${target} PRIVATE -Wl,--wrap=_dl_get_origin -Wl,--defsym=__wrap__dl_get_origin=__errno_location)
    # SQLite would set these up for each connection, which is 4% of a call.
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/no_extension.cpp)
    foreach(symbol sqlite3Fts3Init sqlite3Fts5Init sqlite3RtreeInit sqlite3DbstatRegister sqlite3StmtVtabInit)
      target_link_options(${target} PRIVATE -Wl,--wrap=${symbol} -Wl,--defsym=__wrap_${symbol}=planguard_no_extension)
    endforeach()
    # Most of a call's time goes to page faults, so the functions that it runs lie together. A name that has
    # gone stale only costs that function its place; `./dev hook-order` renews the list.
    set(list ${PROJECT_SOURCE_DIR}/cmake/hook_functions.txt)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
    file(STRINGS ${list} sections)
    list(TRANSFORM sections REPLACE "^.*\\.o$" "*lib[cm]*.a:\\0(.text .text.*)")
    list(TRANSFORM sections REPLACE "^_.+" "*(.text.\\0)")
    list(JOIN sections "\n" sections)
    set(script ${CMAKE_BINARY_DIR}/hook_order.ld)
    file(CONFIGURE OUTPUT ${script} CONTENT
         "SECTIONS { .text.hook : { *crt*.o(.text) *(.text.startup .text.startup.*)\n${sections}\n} } INSERT BEFORE .text;\n")
    target_link_options(${target} PRIVATE $<$<CONFIG:Release>:-Wl,-T,${script}>)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
  endif()
endfunction()
