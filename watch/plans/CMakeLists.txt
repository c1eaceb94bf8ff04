add_part(USES watch_store)
