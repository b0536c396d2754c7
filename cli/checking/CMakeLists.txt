target_sources(ufkit_commands PRIVATE commands.cpp)
