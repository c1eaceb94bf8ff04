add_part(USES policy_base LINKS deps::rapidjson)
