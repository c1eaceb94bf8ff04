add_part(SMALL USES policy_glob LINKS deps::yaml-cpp)
