add_part(SMALL USES guard_hosts)
