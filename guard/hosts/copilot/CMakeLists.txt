add_part(SMALL USES guard_hosts_shared guard_hosts_wiring LINKS deps::md)
