add_part(USES guard_app_plans watch_exchange)
