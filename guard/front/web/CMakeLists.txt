add_part(COLD USES guard_app_overview guard_front_output LINKS deps::event)
include(page.cmake)
embed_review_page(guard_front_web)
