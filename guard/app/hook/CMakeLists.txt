add_part(SMALL USES guard_app_judge guard_app_plans)
