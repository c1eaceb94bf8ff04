add_part(USES guard_hosts)
