# Writes OUTPUT: the copyright notices of every library in the static binary, from Debian's packages.
# Run as: cmake -D OUTPUT=FILE -D COMPILER=g++ -D STATIC=ON -D PAGE_LIBRARIES=build/page-libraries -P notices.cmake

file(READ ${CMAKE_CURRENT_LIST_DIR}/../cmake/dependencies.cmake dependencies)
string(REGEX MATCHALL "[a-z0-9+-]+-dev" packages "${dependencies}")
list(APPEND packages libfmt-dev libc6-dev)

execute_process(COMMAND ${COMPILER} -print-file-name=libstdc++.a OUTPUT_VARIABLE archive)
if(archive MATCHES "/([0-9]+)/libstdc")
  list(APPEND packages libstdc++-${CMAKE_MATCH_1}-dev) # Its notice covers libgcc too.
endif()
list(REMOVE_DUPLICATES packages)

set(text "planguard is linked statically with the libraries below. Each part gives the Debian package that
supplied the library, whose source package is the library's source, and that package's notice.
To use another version of a library, as the LGPL permits, build planguard from its source.\n")
set(licences "")
if(NOT STATIC)
  set(packages "")
  set(text "This planguard uses the system's shared libraries, and the headers of dtl, RapidJSON, spdlog and toml++.
Add their notices before you pass it on.\n")
endif()

foreach(package IN LISTS packages)
  execute_process(COMMAND dpkg-query --show "--showformat=\${Version}" ${package} OUTPUT_VARIABLE version ERROR_QUIET)
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(READ /usr/share/doc/${package}/copyright notice)
  else()
    message(WARNING "/usr/share/doc/${package}/copyright is missing, so this build is not fit to pass on.")
    set(notice "NOTICE MISSING: it was not on the machine that made this build.\n")
  endif()
  string(APPEND text "\n======== ${package} ${version} ========\n\n${notice}")
  string(REGEX MATCHALL "/usr/share/common-licenses/[A-Za-z0-9.-]*[A-Za-z0-9]" cited "${notice}")
  list(APPEND licences ${cited})
endforeach()

file(GLOB page_libraries ${PAGE_LIBRARIES}/*)
foreach(library IN LISTS page_libraries)
  get_filename_component(name ${library} NAME)
  file(READ ${library}/VERSION version)
  file(READ ${library}/package/LICENSE notice)
  string(APPEND text "\n======== ${name} ${version}, from npm, for the review page ========\n\n${notice}")
endforeach()
string(APPEND text "\nMermaid's bundle has the notices of its own libraries at its end. The review server gives it out as /mermaid.js.\n")

# The notices cite these by a path that other systems lack.
list(REMOVE_DUPLICATES licences)
foreach(licence IN LISTS licences)
  if(EXISTS ${licence})
    file(READ ${licence} terms)
    string(APPEND text "\n======== ${licence} ========\n\n${terms}")
  endif()
endforeach()

file(WRITE ${OUTPUT} "${text}")
