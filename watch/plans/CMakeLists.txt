add_part(USES watch_store LINKS deps::md)
