add_part(USES policy_glob LINKS deps::yaml-cpp)
