add_part(USES watch_memory)
