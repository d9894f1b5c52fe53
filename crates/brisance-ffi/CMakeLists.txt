# Builds Brisance's C library, and offers it as `brisance::brisance` to a project that adds this
# folder. Built by itself, it leaves libbrisance.a in the build folder.
cmake_minimum_required(VERSION 3.20)
project(brisance C)

set(BRISANCE_RUST_TARGET "" CACHE STRING
  "Rust's name for the target, or the path of its JSON description; empty for this machine")
set(BRISANCE_OWN_ROUTINES "" CACHE STRING
  "Routines such as __aeabi_fmul that the library takes from your program, and not from Rust")
set(BRISANCE_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Cargo's target folder")
set(BRISANCE_OPT_LEVEL 2 CACHE STRING "Rust's opt-level: 2 or 3 for speed, s for size")
find_program(BRISANCE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)
find_program(BRISANCE_RUSTC rustc HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)

if(CMAKE_CROSSCOMPILING AND NOT BRISANCE_RUST_TARGET)
  message(FATAL_ERROR "Set BRISANCE_RUST_TARGET, such as thumbv7em-none-eabihf for a Cortex-M4F")
endif()

set(triple "${BRISANCE_RUST_TARGET}")
set(description "${CMAKE_CURRENT_SOURCE_DIR}/targets/${triple}.json")
if(triple MATCHES "\\.json$")
  cmake_path(ABSOLUTE_PATH triple BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_VARIABLE description)
  cmake_path(GET description STEM LAST_ONLY triple)
endif()

# Rust's `core` is built from source for a target that does not have it installed, such as a console.
set(target "")
set(environment "")
set(core_from_source RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=core
  CARGO_UNSTABLE_BUILD_STD_FEATURES=compiler-builtins-mem)
if(EXISTS "${description}" OR BRISANCE_RUST_TARGET MATCHES "\\.json$")
  set(target "--target=${description}")
  set(environment ${core_from_source} CARGO_UNSTABLE_JSON_TARGET_SPEC=true)
elseif(triple)
  set(target "--target=${triple}")
  execute_process(COMMAND "${BRISANCE_RUSTC}" --print target-libdir ${target}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    OUTPUT_VARIABLE libraries OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  if(NOT EXISTS "${libraries}")
    set(environment ${core_from_source})
  endif()
endif()
# LLVM miscompiles for the PlayStation without this, and so the build would refuse.
list(APPEND environment CARGO_TARGET_MIPSEL_SONY_PSX_RUSTFLAGS=-Cllvm-args=-disable-mips-delay-filler)

set(archive "${CMAKE_STATIC_LIBRARY_PREFIX}brisance_ffi${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(unsealed "${BRISANCE_CARGO_DIR}/${triple}/release/${archive}")
cmake_path(NORMAL_PATH unsealed)
set(library "${CMAKE_CURRENT_BINARY_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}brisance${CMAKE_STATIC_LIBRARY_SUFFIX}")

# Always run: only cargo knows whether the sources have changed.
add_custom_target(brisance_cargo
  COMMAND "${CMAKE_COMMAND}" -E env ${environment}
    CARGO_PROFILE_RELEASE_PANIC=abort CARGO_PROFILE_RELEASE_LTO=true
    CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 CARGO_PROFILE_RELEASE_OPT_LEVEL=${BRISANCE_OPT_LEVEL}
    "${BRISANCE_CARGO}" rustc --quiet --release --lib --crate-type=staticlib --features=runtime
    ${target} --target-dir "${BRISANCE_CARGO_DIR}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${unsealed}"
  VERBATIM)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  add_custom_command(OUTPUT "${library}"
    COMMAND "${CMAKE_COMMAND}" "-DUNSEALED=${unsealed}" "-DLIBRARY=${library}"
      "-DOWN_ROUTINES=${BRISANCE_OWN_ROUTINES}" "-DLINKER=${CMAKE_LINKER}"
      "-DOBJCOPY=${CMAKE_OBJCOPY}" "-DAR=${CMAKE_AR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/seal.cmake"
    DEPENDS brisance_cargo "${unsealed}" seal.cmake include/brisance.h
    VERBATIM)
elseif(BRISANCE_OWN_ROUTINES)
  message(FATAL_ERROR "BRISANCE_OWN_ROUTINES needs an ELF target")
else()
  message(WARNING "Brisance is sealed only on ELF targets. Here it may clash with another Rust library.")
  add_custom_command(OUTPUT "${library}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${unsealed}" "${library}"
    DEPENDS brisance_cargo "${unsealed}"
    VERBATIM)
endif()
add_custom_target(brisance_library ALL DEPENDS "${library}")

add_library(brisance::brisance STATIC IMPORTED GLOBAL)
add_dependencies(brisance::brisance brisance_library)
set_target_properties(brisance::brisance PROPERTIES
  IMPORTED_LOCATION "${library}"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include")

# A game that adds this folder links the library in, and should not ship it as well.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  install(FILES "${library}" DESTINATION lib)
  install(FILES include/brisance.h DESTINATION include)
endif()
