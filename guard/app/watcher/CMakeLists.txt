add_part(COLD USES watch_daemon)
