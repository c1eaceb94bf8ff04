add_part(USES watch_project policy_rules LINKS deps::seccomp)
