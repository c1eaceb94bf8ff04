# embed_review_page(target) compiles page/ and its libraries into `embedded_page_file`.

set(PLANGUARD_NPM_TARBALLS ${CMAKE_BINARY_DIR}/npm CACHE PATH
    "Where the review page's libraries are downloaded to. For a build with no network, put them there")

# Unpacks a package's licence and the other files named into page-libraries/NAME/package in the build folder.
function(fetch_page_library name version sha256)
  set(tarball ${PLANGUARD_NPM_TARBALLS}/${name}-${version}.tgz)
  set(folder ${CMAKE_BINARY_DIR}/page-libraries/${name})
  if(EXISTS ${folder}/${sha256})
    return()
  endif()
  if(NOT EXISTS ${tarball})
    file(MAKE_DIRECTORY ${PLANGUARD_NPM_TARBALLS})
    execute_process(COMMAND npm pack --prefer-offline --ignore-scripts --loglevel=error ${name}@${version}
                    WORKING_DIRECTORY ${PLANGUARD_NPM_TARBALLS} OUTPUT_QUIET)
  endif()
  if(NOT EXISTS ${tarball})
    message(FATAL_ERROR "npm did not fetch ${name} ${version}. Run ./dev build, or put its package at ${tarball}.")
  endif()
  file(SHA256 ${tarball} found)
  if(NOT found STREQUAL sha256)
    message(FATAL_ERROR "${tarball} is not the pinned package. Delete it, and build again.")
  endif()
  file(REMOVE_RECURSE ${folder})
  list(TRANSFORM ARGN PREPEND package/)
  file(ARCHIVE_EXTRACT INPUT ${tarball} DESTINATION ${folder} PATTERNS package/LICENSE ${ARGN})
  file(WRITE ${folder}/VERSION ${version})
  file(TOUCH ${folder}/${sha256})
endfunction()

function(embed_review_page target)
  set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(made ${CMAKE_CURRENT_BINARY_DIR})
  set(libraries ${CMAKE_BINARY_DIR}/page-libraries)
  # The sources are for their types, which tsc reads.
  fetch_page_library(preact 11.3.0 71d9220b2cab59f8c3a67dda7eca0329206a16b417cd50a1a06974a32bd09a71 dist src hooks)
  fetch_page_library(htm 3.1.1 2425b9bee11409177bcabc7f32e319926fc6690c1701c0b257c88bdff2d5ba90 dist)
  fetch_page_library(mermaid 12.4.0 025eb705f4cc52ea94e5e8ad606f0ad2ff4057f9e5d371044cd620088a17f515
                     dist/mermaid.min.js)
  fetch_page_library(prismjs 1.30.0 ac16a9106a28c53b6a6313993c816a3a02525fdfefd7614fc1703df915a9fc11 components)

  file(COPY_FILE ${libraries}/preact/package/dist/preact.mjs ${made}/preact.js ONLY_IF_DIFFERENT)
  file(COPY_FILE ${libraries}/htm/package/dist/htm.mjs ${made}/htm.js ONLY_IF_DIFFERENT)
  # An import map would be an inline script, which the content policy forbids.
  file(READ ${libraries}/preact/package/hooks/dist/hooks.mjs hooks)
  string(REPLACE "from\"preact\"" "from\"/preact.js\"" hooks "${hooks}")
  write_if_different(${made}/hooks.js "${hooks}")
  # It is served as it is kept: compressed.
  if(NOT EXISTS ${made}/mermaid.js OR ${libraries}/mermaid/VERSION IS_NEWER_THAN ${made}/mermaid.js)
    execute_process(COMMAND gzip -9n INPUT_FILE ${libraries}/mermaid/package/dist/mermaid.min.js
                    OUTPUT_FILE ${made}/mermaid.js COMMAND_ERROR_IS_FATAL ANY)
  endif()

  set(prism "")
  # A language comes after those that it extends.
  foreach(component core markup css clike javascript typescript jsx tsx c cpp csharp java kotlin swift go rust
                    python ruby bash sql json yaml toml diff docker)
    file(READ ${libraries}/prismjs/package/components/prism-${component}.min.js text)
    string(APPEND prism "${text}\n")
  endforeach()
  write_if_different(${made}/prism.js "${prism}")

  file(GLOB files CONFIGURE_DEPENDS ${here}/page/*)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  list(APPEND files ${made}/preact.js ${made}/hooks.js ${made}/htm.js ${made}/prism.js ${made}/mermaid.js)
  set(embeddings "")
  set(branches "")
  foreach(path IN LISTS files)
    get_filename_component(name ${path} NAME)
    string(MAKE_C_IDENTIFIER page_${name} symbol)
    # Neither the build nor a compiler cache sees what the assembler takes in, so the source holds its checksum.
    file(MD5 ${path} sum)
    string(APPEND embeddings "EMBED(${symbol}, \"${path}\")  // ${sum}\n")
    string(APPEND branches "  if (name == \"${name}\") {\n    return std::string_view(&${symbol}[0], &${symbol}_end[0]);\n  }\n")
  endforeach()
  configure_file(${here}/page.cpp.in page.cpp @ONLY)
  target_sources(${target} PRIVATE ${made}/page.cpp)
endfunction()
