add_part(COLD USES guard_app_plans watch_exchange)
