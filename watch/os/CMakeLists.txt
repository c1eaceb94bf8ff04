add_part(USES policy_base)
add_subdirectory(${PLANGUARD_OS})
