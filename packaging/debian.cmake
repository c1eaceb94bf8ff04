# Run by CPack on the staged files: adds what Debian's policy asks of a package.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
set(doc ${share}/doc/planguard)

string(TIMESTAMP date "%a, %d %b %Y %H:%M:%S +0000" UTC)
file(WRITE ${doc}/changelog "planguard (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium\n\n"
     "  * Package version ${CPACK_PACKAGE_VERSION}.\n\n -- ${CPACK_PACKAGE_CONTACT}  ${date}\n")
file(COPY ${CMAKE_CURRENT_LIST_DIR}/lintian-overrides DESTINATION ${share}/lintian/overrides NO_SOURCE_PERMISSIONS)
file(RENAME ${share}/lintian/overrides/lintian-overrides ${share}/lintian/overrides/planguard)
execute_process(COMMAND gzip -9n ${doc}/changelog ${share}/man/man1/planguard.1 COMMAND_ERROR_IS_FATAL ANY)
file(CREATE_LINK planguard.1.gz ${share}/man/man1/planguard-shell.1.gz SYMBOLIC)
execute_process(COMMAND chmod -R u=rwX,go=rX ${CPACK_TEMPORARY_DIRECTORY} COMMAND_ERROR_IS_FATAL ANY)
