find_package(Boost CONFIG REQUIRED)  # headers only, and none that users of the library include
find_package(fmt REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Threads REQUIRED)
option(GRAY_WITH_LIBURING "Build the io_uring writer if liburing is found" ON)
if(GRAY_WITH_LIBURING)
  find_package(PkgConfig)
  if(PkgConfig_FOUND)
    pkg_check_modules(liburing IMPORTED_TARGET liburing)
  endif()
endif()

add_library(gray STATIC
  encoders/choice.cpp
  encoders/decimal/digits.cpp
  encoders/flips.cpp
  encoders/stencil.cpp
  loop/exact_sum.cpp
  loop/lane_math.cpp
  pipeline/emit.cpp
  pipeline/parallel.cpp
  pipeline/printer.cpp
  pipeline/spelling.cpp
  pipeline/text_size.cpp
  system/allocator.cpp
  system/cgroup.cpp
  system/file.cpp
  system/file_system.cpp
  system/memory.cpp
  system/output_file.cpp
  system/simd_target.cpp
  system/threads.cpp
  verify/checker.cpp
  verify/clean_lines.cpp
  verify/columns.cpp
  verify/dialect.cpp
  verify/first_row.cpp
  verify/flip_tally.cpp
  verify/free_text.cpp
  verify/good_steps.cpp
  verify/head.cpp
  verify/input_window.cpp
  verify/numbering.cpp
  verify/record.cpp
  verify/state_reader.cpp
  verify/subset_checker.cpp
  verify/table.cpp
  verify/values.cpp
  verify/verify.cpp
  verify/wide_lines.cpp
  verify/words.cpp
  workloads/shared/permanent.cpp
  workloads/shared/qubo.cpp
  workloads/shared/weights.cpp
  workloads/workload.cpp
  writers/auto.cpp
  writers/buffered.cpp
  writers/file_region.cpp
  writers/page_renewer.cpp
  writers/uring_workers.cpp
)
add_library(gray::gray ALIAS gray)
target_compile_features(gray PUBLIC cxx_std_20)
target_include_directories(gray PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>")
target_include_directories(gray PRIVATE .)
target_link_libraries(gray PRIVATE fmt::fmt hwy::hwy OpenMP::OpenMP_CXX Threads::Threads)
target_link_libraries(gray PRIVATE $<BUILD_INTERFACE:Boost::headers>)
if(GRAY_WITH_LIBURING AND liburing_FOUND)
  target_link_libraries(gray PRIVATE PkgConfig::liburing)
  target_compile_definitions(gray PRIVATE GRAY_HAVE_LIBURING)
endif()

# The kernels keep arrays of vectors, which scalable vector types cannot form. Arm runs NEON.
set(GRAY_HIGHWAY_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
set(GRAY_HIGHWAY_DEFINITIONS "${GRAY_HIGHWAY_DEFINITIONS}" PARENT_SCOPE)
target_compile_definitions(gray PRIVATE ${GRAY_HIGHWAY_DEFINITIONS})

include(cmake/register.cmake)
include(contestants.cmake)
gray_write_lists()
add_subdirectory(compute)
add_subdirectory(problems)

# GCC 15 wrongly finds copies out of bounds where these files grow one of Boost's big integers.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  set_source_files_properties(
    compute/input/cell.cpp compute/permanent/modular.cpp compute/qubo/qubo.cpp
    workloads/variants/permanent_exact.cpp
    PROPERTIES COMPILE_OPTIONS "-Wno-array-bounds;-Wno-stringop-overflow;-Wno-stringop-overread"
  )
endif()
