# Builds a strategy's file once for each instruction set, so that the compiler can vectorise it with
# the widest vectors of whichever CPU it runs on. for_each_isa.cpp.in shows how.
#
#   gray_add_for_each_isa(TARGET NAME FILE [FLAG...])     FILE defines NAME_strategy
function(gray_add_for_each_isa target name file)
  cmake_path(ABSOLUTE_PATH file)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET file FILENAME file_name)
  file(STRINGS "${file}" includes REGEX "^#include [<\"][^;]*$")
  list(JOIN includes "\n" includes)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")

  set(source "${CMAKE_CURRENT_BINARY_DIR}/${name}_for_each_isa.cpp")
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/for_each_isa.cpp.in" "${source}" @ONLY)
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES
    INCLUDE_DIRECTORIES "${folder}" COMPILE_OPTIONS "${ARGN}"
  )
endfunction()
