add_part(COLD USES guard_hosts LINKS deps::rapidjson)
