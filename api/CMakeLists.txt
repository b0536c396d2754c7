# Headers only. They name the shipped ufuncs, which the core must not.
install(DIRECTORY include/ TYPE INCLUDE)
