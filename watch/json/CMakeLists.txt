add_part(USES policy_base LINKS deps::rapidjson)

if(PLANGUARD_SANITIZE)
  # RapidJSON 1.1 adds to a null pointer before a stack's first growth.
  target_compile_options(watch_json PRIVATE -fno-sanitize=pointer-overflow)
endif()
