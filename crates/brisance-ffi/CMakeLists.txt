# Builds Brisance's C library, and offers it as `brisance::brisance` to a project that adds this
# folder. Built by itself, it leaves libbrisance.a in the build folder.
cmake_minimum_required(VERSION 3.20)
project(brisance C)

set(BRISANCE_RUST_TARGET "" CACHE STRING "Rust's name for the target; empty for this machine")
set(BRISANCE_CARGO_DIR "${CMAKE_CURRENT_BINARY_DIR}/cargo" CACHE PATH "Cargo's target folder")
set(BRISANCE_OPT_LEVEL 2 CACHE STRING "Rust's opt-level: 2 or 3 for speed, s for size")
find_program(BRISANCE_CARGO cargo HINTS "$ENV{HOME}/.cargo/bin" REQUIRED)

if(CMAKE_CROSSCOMPILING AND NOT BRISANCE_RUST_TARGET)
  message(FATAL_ERROR "Set BRISANCE_RUST_TARGET, such as thumbv7em-none-eabihf for a Cortex-M4F")
elseif(BRISANCE_RUST_TARGET)
  set(target "--target=${BRISANCE_RUST_TARGET}")
endif()

set(archive "${CMAKE_STATIC_LIBRARY_PREFIX}brisance_ffi${CMAKE_STATIC_LIBRARY_SUFFIX}")
set(unsealed "${BRISANCE_CARGO_DIR}/${BRISANCE_RUST_TARGET}/release/${archive}")
cmake_path(NORMAL_PATH unsealed)
set(library "${CMAKE_CURRENT_BINARY_DIR}/${CMAKE_STATIC_LIBRARY_PREFIX}brisance${CMAKE_STATIC_LIBRARY_SUFFIX}")

# Always run: only cargo knows whether the sources have changed.
add_custom_target(brisance_cargo
  COMMAND "${CMAKE_COMMAND}" -E env
    CARGO_PROFILE_RELEASE_PANIC=abort CARGO_PROFILE_RELEASE_LTO=true
    CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 CARGO_PROFILE_RELEASE_OPT_LEVEL=${BRISANCE_OPT_LEVEL}
    "${BRISANCE_CARGO}" rustc --quiet --release --lib --crate-type=staticlib --features=runtime
    ${target} --target-dir "${BRISANCE_CARGO_DIR}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${unsealed}"
  VERBATIM)

if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  # A Rust archive exports its own sqrtf and its panic handler, which would replace the program's
  # and clash with another Rust library's. So link what the API reaches into one object, and make
  # every other name in it local.
  set(header "${CMAKE_CURRENT_SOURCE_DIR}/include/brisance.h")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
  file(READ "${header}" declarations)
  string(REGEX MATCHALL "brisance_[a-z0-9_]+\\(" roots "${declarations}")
  list(TRANSFORM roots REPLACE "(.*)\\(" "--undefined=\\1")
  add_custom_command(OUTPUT "${library}"
    COMMAND "${CMAKE_LINKER}" -r --gc-sections --force-group-allocation -z noexecstack ${roots}
      "${unsealed}" -o brisance.o
    COMMAND "${CMAKE_OBJCOPY}" --wildcard --keep-global-symbol=brisance_* --strip-unneeded
      --remove-section=.llvmbc --remove-section=.llvmcmd brisance.o
    COMMAND "${CMAKE_COMMAND}" -E rm -f "${library}"
    COMMAND "${CMAKE_AR}" rcs "${library}" brisance.o
    DEPENDS brisance_cargo "${unsealed}"
    VERBATIM)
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
