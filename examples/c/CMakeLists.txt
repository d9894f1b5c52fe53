# On this machine:  cmake -B build && cmake --build build && build/shatter
# For a Cortex-M4:  cmake -B build-m4 --toolchain firmware/cortex-m4.cmake && cmake --build build-m4
cmake_minimum_required(VERSION 3.21)
project(shatter C)

add_subdirectory(../../crates/brisance-ffi brisance)

add_executable(shatter main.c)
target_link_libraries(shatter PRIVATE brisance::brisance)

if(CMAKE_CROSSCOMPILING)
  target_sources(shatter PRIVATE firmware/start.c)
  target_link_options(shatter PRIVATE -T "${CMAKE_CURRENT_SOURCE_DIR}/firmware/stm32f405.ld"
    --specs=rdimon.specs -nostartfiles -Wl,--gc-sections -Wl,-z,noexecstack)
endif()
