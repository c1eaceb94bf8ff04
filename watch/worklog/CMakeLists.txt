add_part(USES watch_json)
