# Turns the lines of contestants.cmake into sources of the library and into its lists.

include("${CMAKE_CURRENT_LIST_DIR}/for_each_isa.cmake")

set(GRAY_SCALAR_FLAGS
  $<$<CXX_COMPILER_ID:GNU>:-fno-tree-vectorize>
  $<$<CXX_COMPILER_ID:Clang>:-fno-vectorize>
  $<$<CXX_COMPILER_ID:Clang>:-fno-slp-vectorize>
)
set(GRAY_SCALAR_FLAGS "${GRAY_SCALAR_FLAGS}" PARENT_SCOPE)

macro(gray_list type kind name)
  string(APPEND declarations "extern const ${type} ${name}_${kind};\n")
  string(APPEND ${kind}_list "${name}_${kind}, ")
endmacro()

macro(gray_register type kind folder name)
  target_sources(gray PRIVATE ${folder}/${name}.cpp)
  gray_list(${type} ${kind} ${name})
endmacro()

# A strategy is built with the vectoriser off, unless its line says VECTORISED. It is then built for
# each instruction set: by Highway if the file asks for that, and otherwise by us.
macro(gray_strategy name)
  file(STRINGS walks/${name}.cpp uses_highway REGEX "hwy/foreach_target.h")
  if(NOT "${ARGN}" STREQUAL VECTORISED)
    gray_register(Strategy strategy walks ${name})
    set_source_files_properties(walks/${name}.cpp PROPERTIES COMPILE_OPTIONS "${GRAY_SCALAR_FLAGS}")
  elseif(uses_highway)
    gray_register(Strategy strategy walks ${name})
  else()
    gray_add_for_each_isa(gray ${name} walks/${name}.cpp)
    gray_list(Strategy strategy ${name})
  endif()
endmacro()

# A workload's file does not know its own name, so that a copy of it needs no edit.
macro(gray_register_workload list folder name)
  target_sources(gray PRIVATE ${folder}/${name}.cpp)
  set_source_files_properties(${folder}/${name}.cpp PROPERTIES COMPILE_DEFINITIONS
    "GRAY_WORKLOAD_NAME=\"${name}\";GRAY_WORKLOAD_SYMBOL=gray_${name}_workload"
  )
  string(APPEND workload_declarations "extern const gray::Workload gray_${name}_workload;\n")
  string(APPEND ${list} "gray_${name}_workload, ")
endmacro()

macro(gray_workload name)
  gray_register_workload(workload_list workloads ${name})
endmacro()

macro(gray_workload_variant name)
  gray_register_workload(variant_list workloads/variants ${name})
endmacro()

macro(gray_encoder name)
  gray_register(Encoder encoder encoders ${name})
endmacro()

macro(gray_decimal name)
  gray_register(Encoder decimal encoders/decimal ${name})
endmacro()

macro(gray_writer name)
  gray_register(WriterKind writer writers ${name})
endmacro()

macro(gray_write_lists)
  foreach(source lists.cpp workloads.cpp)  # apart, so that a program links only what it uses
    configure_file(cmake/${source}.in ${source} @ONLY)
    target_sources(gray PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${source}")
  endforeach()
endmacro()

foreach(variable declarations strategy_list encoder_list decimal_list writer_list
                 workload_declarations workload_list variant_list)
  set(${variable} "")
endforeach()
