add_part(USES watch_plans)
