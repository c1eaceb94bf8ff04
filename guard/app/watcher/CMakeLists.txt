add_part(COLD USES guard_sandbox watch_daemon)
