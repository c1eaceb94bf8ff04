add_part(SMALL USES watch_store LINKS deps::md)
