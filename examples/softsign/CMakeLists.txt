cmake_minimum_required(VERSION 3.25)
project(softsign CXX)
find_package(ufkit REQUIRED)
ufkit_add_plugin(softsign)
