add_part(COLD USES guard_app_ci guard_app_watcher guard_front_hook guard_front_shell guard_front_web LINKS deps::dtl deps::cmark)
