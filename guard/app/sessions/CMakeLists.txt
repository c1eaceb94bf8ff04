add_part(USES guard_hosts watch_daemon watch_memory watch_verify)
