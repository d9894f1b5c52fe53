# cmake -B build --toolchain gba.cmake && cmake --build build && mgba build/siege.gba
cmake_minimum_required(VERSION 3.21)
project(siege C ASM)

set(BRISANCE_OPT_LEVEL s CACHE STRING "")
# libgcc has these in Arm code, and gba.ld puts them in the fast RAM. Its __aeabi_dadd and
# __aeabi_dsub round some results wrongly, and must not be listed.
set(BRISANCE_OWN_ROUTINES
  __aeabi_fadd __aeabi_fsub __aeabi_fmul __aeabi_fdiv
  __aeabi_fcmpeq __aeabi_fcmplt __aeabi_fcmple __aeabi_fcmpge __aeabi_fcmpgt
  __aeabi_i2f __aeabi_ui2f __aeabi_l2f __aeabi_ul2f
  __aeabi_dmul __aeabi_ddiv __aeabi_lmul __aeabi_uidiv __aeabi_uidivmod __clzsi2
  CACHE STRING "")
add_subdirectory(../../crates/brisance-ffi brisance)

add_executable(siege start.s main.c breaking.c game.c stones.c scenery.c draw.c text.c)
target_compile_options(siege PRIVATE $<$<COMPILE_LANGUAGE:C>:-O2>)
target_link_libraries(siege PRIVATE brisance::brisance)
target_link_options(siege PRIVATE -T "${CMAKE_CURRENT_SOURCE_DIR}/gba.ld" -marm
  -nostartfiles -Wl,--gc-sections -Wl,-z,noexecstack -Wl,--no-warn-rwx-segments)
set_target_properties(siege PROPERTIES SUFFIX .elf LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/gba.ld")
add_custom_command(TARGET siege POST_BUILD COMMAND "${CMAKE_OBJCOPY}" -O binary siege.elf siege.gba)
