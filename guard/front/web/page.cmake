# embed_review_page(target) compiles page/ and the highlighter into `embedded_page_file`.

function(embed_review_page target)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  file(GLOB files CONFIGURE_DEPENDS ${here}/page/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

  set(prism "")
  # A language comes after those that it extends.
  foreach(component core markup css clike javascript typescript jsx tsx c cpp csharp java kotlin swift go rust
                    python ruby bash sql json yaml toml diff docker)
    file(READ ${PRISM_COMPONENTS}/prism-${component}.min.js text)
    string(APPEND prism "${text}\n")
  endforeach()
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/prism.js "${prism}")

  set(branches "")
  foreach(path IN LISTS files ITEMS ${CMAKE_CURRENT_BINARY_DIR}/prism.js)
    get_filename_component(name ${path} NAME)
    file(READ ${path} text)
    string(APPEND branches "  if (name == \"${name}\") {\n    return R\"embedded(${text})embedded\";\n  }\n")
  endforeach()
  configure_file(${here}/page.cpp.in page.cpp @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/page.cpp PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
endfunction()
