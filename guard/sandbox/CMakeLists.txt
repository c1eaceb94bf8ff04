add_part(USES watch_project policy_shell LINKS deps::seccomp)
