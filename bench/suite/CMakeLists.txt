find_package(benchmark REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)

# In the order of rows and reports. NAME builds families/NAME.cpp, which defines NAME_family().
set(families walk table parallel range search encode decimal write print emit ising subsets
             limit_store limit_io)

foreach(family IN LISTS families)
  list(APPEND family_sources families/${family}.cpp)
  string(APPEND family_declarations "Family ${family}_family(const Settings& settings);\n")
  string(APPEND family_calls "${family}_family(settings), ")
endforeach()
configure_file(families/list.cpp.in families.cpp @ONLY)

# The commit is read at every build, not at configuration, so that results never name a stale one.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
list(JOIN GRAY_CODE_FLAGS " " code_flags)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${code_flags}" flags)
string(REGEX REPLACE " +-(isystem |I|fdebug-prefix-map=)[^ ]+" "" flags " ${flags}")  # local paths
string(STRIP "${flags}" flags)
configure_file(harness/build_info.cpp.in build_info.cpp.in @ONLY)
add_custom_target(gray_build_info
  COMMAND "${CMAKE_COMMAND}" "-Dsource=${PROJECT_SOURCE_DIR}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/harness/stamp_commit.cmake"
  BYPRODUCTS build_info.cpp
  VERBATIM
)

# All but main, so that a test can run the suite with a contestant that is wrong on purpose.
add_library(gray_suite STATIC
  "${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp"
  "${CMAKE_CURRENT_BINARY_DIR}/families.cpp"
  ${family_sources}
  families/ising/plain_loop.cpp
  families/record.cpp
  families/shared/arithmetic_row.cpp
  families/shared/encoding_row.cpp
  families/shared/output_row.cpp
  families/shared/output_sizes.cpp
  families/shared/stores.cpp
  families/walk/textbook.cpp
  families/walk/textbook_xor.cpp
  families/workload_family.cpp
  families/write/vmsplice_reuse.cpp
  harness/context.cpp
  harness/crash_notice.cpp
  harness/description.cpp
  harness/expected_states.cpp
  harness/family.cpp
  harness/flags.cpp
  harness/numa.cpp
  harness/quiet_cpu.cpp
  harness/repetitions.cpp
  harness/row.cpp
  harness/terminal.cpp
  harness/turns.cpp
  harness/work.cpp
  sinks/cpu_affinity.cpp
  sinks/output_sink.cpp
  sinks/pipe_reader.cpp
  sinks/program.cpp
  sinks/reader_command.cpp
  suite.cpp
)
set_source_files_properties(families/walk/textbook.cpp PROPERTIES COMPILE_OPTIONS "${GRAY_SCALAR_FLAGS}")
set_source_files_properties(families/walk/textbook_xor.cpp PROPERTIES COMPILE_OPTIONS -O2)
gray_add_for_each_isa(gray_suite textbook_xor_native families/walk/textbook_xor.cpp -O3 -DGRAY_NATIVE)
# GCC finds the C library's vector exp by itself, and Clang must be told of it.
set_source_files_properties(families/ising/plain_loop.cpp PROPERTIES COMPILE_OPTIONS
  "-O3;-ffast-math;$<$<AND:$<CXX_COMPILER_ID:Clang>,$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>>:-fveclib=libmvec>"
)
add_dependencies(gray_suite gray_build_info)
target_include_directories(gray_suite PUBLIC .. PRIVATE ../../strategies)
target_compile_definitions(gray_suite PRIVATE ${GRAY_HIGHWAY_DEFINITIONS})
target_link_libraries(gray_suite
  PUBLIC gray::gray benchmark::benchmark
  PRIVATE Boost::headers fmt::fmt hwy::hwy OpenMP::OpenMP_CXX Threads::Threads
)

add_executable(bench_gray main.cpp)
target_link_libraries(bench_gray PRIVATE gray_suite)

# bench_KIND is for `scripts/run --KIND FILE`, which writes own_KIND.hpp into the build folder.
foreach(kind workload writer strategy)
  configure_file(own_${kind}.cpp.in own_${kind}.cpp COPYONLY)
  add_executable(bench_${kind} EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/own_${kind}.cpp")
  target_include_directories(bench_${kind} PRIVATE "${PROJECT_BINARY_DIR}" ../../strategies)
  target_compile_options(bench_${kind} PRIVATE -Wno-error)
  target_link_libraries(bench_${kind}
    PRIVATE gray_suite Boost::headers fmt::fmt hwy::hwy Threads::Threads
  )
endforeach()

# A user's strategy runs only on the machine that builds it. It bypasses ccache, which cannot tell
# one CPU's "native" from another's.
target_compile_definitions(bench_strategy PRIVATE ${GRAY_HIGHWAY_DEFINITIONS})
target_compile_options(bench_strategy PRIVATE
  -O3 $<IF:$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>,-march=native,-mcpu=native>
)
set_target_properties(bench_strategy PROPERTIES CXX_COMPILER_LAUNCHER "")
