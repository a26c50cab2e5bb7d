# Lessons. They work the window through a Stage, and know nothing else of it.
add_library(ks_lessons INTERFACE)
