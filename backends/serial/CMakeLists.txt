vbench_require(vbench_simd "Highway was not found (install libhwy-dev)")
vbench_builtin(serial core SOURCES serial.cpp LIBRARIES vbench_one_thread)
