# Makes LIBRARY of the archive UNSEALED, with the programs LINKER, OBJCOPY and AR: GNU's or LLVM's.
#
# A Rust archive exports its own sqrtf and its panic handler, which would replace the program's and
# clash with another Rust library's. So link what the API reaches into one object, and make every
# other name in it local. Calls of OWN_ROUTINES go by other names meanwhile, and so stay undefined.
cmake_minimum_required(VERSION 3.20)

macro(run)
  execute_process(COMMAND ${ARGV} COMMAND_ERROR_IS_FATAL ANY)
endmacro()

file(READ "${CMAKE_CURRENT_LIST_DIR}/include/brisance.h" declarations)
string(REGEX MATCHALL "brisance_[a-z0-9_]+\\(" roots "${declarations}")
list(TRANSFORM roots REPLACE "(.*)\\(" "--undefined=\\1")
list(TRANSFORM OWN_ROUTINES PREPEND "--wrap=" OUTPUT_VARIABLE wrap)
list(TRANSFORM OWN_ROUTINES REPLACE "(.+)" "--redefine-sym=__wrap_\\1=\\1" OUTPUT_VARIABLE unwrap)

# lld cannot tell the target from an archive alone, so it is given our object by itself.
run("${AR}" t "${UNSEALED}" OUTPUT_VARIABLE members)
string(REGEX MATCH "brisance_ffi[^\r\n]*" member "${members}")
run("${AR}" p "${UNSEALED}" "${member}" OUTPUT_FILE unsealed.o)

run("${LINKER}" -r --gc-sections -z noexecstack ${roots} ${wrap} unsealed.o "${UNSEALED}"
  -o brisance.o)
# A section that stayed in a group could be dropped for another library's.
run("${OBJCOPY}" --wildcard --keep-global-symbol=brisance_* --strip-unneeded
  --remove-section=.group --remove-section=.llvmbc --remove-section=.llvmcmd brisance.o)
run("${OBJCOPY}" ${unwrap} brisance.o)
file(REMOVE "${LIBRARY}")
run("${AR}" rcs "${LIBRARY}" brisance.o)
