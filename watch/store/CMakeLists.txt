add_part(SMALL USES watch_project watch_worklog policy_plans policy_session LINKS deps::sqlite deps::zstd)
