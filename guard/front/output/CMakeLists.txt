add_part(USES watch_json watch_os)
