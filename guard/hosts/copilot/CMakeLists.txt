add_part(USES guard_hosts_shared guard_hosts_wiring LINKS deps::md)
