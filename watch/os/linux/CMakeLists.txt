file(GLOB sources CONFIGURE_DEPENDS *.cpp)
unify(sources ${sources})
target_sources(watch_os PRIVATE ${sources})
