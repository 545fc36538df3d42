cmake_minimum_required(VERSION 3.25)
project(vbench_example LANGUAGES CXX)
set(CMAKE_BUILD_TYPE Release)

find_package(vbench 1 REQUIRED)
vbench_add_backend(example example.cpp)
