add_part(USES watch_project policy_rules policy_shell LINKS deps::seccomp)
