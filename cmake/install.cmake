# What `cmake --install` puts where, and the packages that `cpack` makes of it.

include(GNUInstallDirs)
set(data ${CMAKE_INSTALL_DATADIR})
set(reference ${CMAKE_BINARY_DIR}/reference)

add_executable(write_reference packaging/main.cpp packaging/man_page.cpp packaging/completions.cpp)
target_include_directories(write_reference PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(write_reference PRIVATE all_parts)
target_compile_options(write_reference PRIVATE -O0)

add_custom_command(
  OUTPUT ${reference}/planguard.1 ${reference}/planguard ${reference}/_planguard ${reference}/planguard.fish
  COMMAND write_reference ${reference}
  DEPENDS write_reference
  COMMENT "Writing the man page and the completions")
add_custom_command(
  OUTPUT ${reference}/NOTICES
  COMMAND ${CMAKE_COMMAND} -D OUTPUT=${reference}/NOTICES -D COMPILER=${CMAKE_CXX_COMPILER} -D STATIC=${PLANGUARD_STATIC}
          -D PAGE_LIBRARIES=${CMAKE_BINARY_DIR}/page-libraries -P ${PROJECT_SOURCE_DIR}/packaging/notices.cmake
  DEPENDS packaging/notices.cmake cmake/dependencies.cmake guard/front/web/page.cmake
  COMMENT "Gathering the notices of the linked libraries")

# All that an installation needs, without the tests.
add_custom_target(installable ALL DEPENDS ${reference}/planguard.1 ${reference}/NOTICES)
add_dependencies(installable planguard)

install(CODE "set(CMAKE_INSTALL_DO_STRIP TRUE)")
install(TARGETS planguard)
install(FILES ${CMAKE_BINARY_DIR}/planguard-shell TYPE BIN)
install(DIRECTORY config/ DESTINATION ${data}/planguard USE_SOURCE_PERMISSIONS PATTERN "*.service" EXCLUDE)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CONTRIBUTING.md ${reference}/NOTICES TYPE DOC)
install(FILES ${reference}/planguard.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${reference}/planguard DESTINATION ${data}/bash-completion/completions)
install(FILES ${reference}/planguard.fish DESTINATION ${data}/fish/vendor_completions.d)
# Debian's zsh reads the first folder under /usr, and every zsh the second under /usr/local.
install(FILES ${reference}/_planguard DESTINATION ${data}/zsh/vendor-completions)
install(FILES ${reference}/_planguard DESTINATION ${data}/zsh/site-functions)
configure_file(packaging/install_unit.cmake.in install_unit.cmake @ONLY)
install(SCRIPT ${CMAKE_BINARY_DIR}/install_unit.cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME planguard-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(PLANGUARD_MAINTAINER "The planguard project <planguard@example.org>" CACHE STRING "The Debian package's maintainer")
set(CPACK_PACKAGE_CONTACT "${PLANGUARD_MAINTAINER}")
set(CPACK_PRE_BUILD_SCRIPTS ${PROJECT_SOURCE_DIR}/packaging/debian.cmake)
set(CPACK_PACKAGE_DESCRIPTION
    "Guards the plan file of a coding agent, confines its shell while it plans,\nrecords each revision of the plan and hands it to the agent that builds.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
