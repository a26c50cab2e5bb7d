# A project of its own, which needs only the installed engines:
#
#   cmake -S examples/circle -B build-circle -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-circle
cmake_minimum_required(VERSION 3.25)
project(Circle LANGUAGES CXX)

find_package(Kernelscope 0.1 REQUIRED)

add_executable(circle circle.cpp)
target_link_libraries(circle PRIVATE Kernelscope::engines)
