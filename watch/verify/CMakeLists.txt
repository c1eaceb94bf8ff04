add_part(USES watch_store policy_plans LINKS deps::md)
