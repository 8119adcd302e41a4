target_sources(gray PRIVATE
  count.cpp
  subset_sum.cpp
  subset_sum_simd.cpp
)
set_source_files_properties(subset_sum.cpp TARGET_DIRECTORY gray
  PROPERTIES COMPILE_OPTIONS "${GRAY_SCALAR_FLAGS}"
)
