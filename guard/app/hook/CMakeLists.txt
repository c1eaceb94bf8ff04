add_part(USES guard_app_judge guard_app_plans)
