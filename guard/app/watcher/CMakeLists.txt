add_part(USES watch_daemon)
