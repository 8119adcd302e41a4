# The one list of each kind. It feeds the build, the tests, the benchmarks and `gray list`.
# A line NAME builds walks/NAME.cpp, which defines NAME_strategy; likewise for the other kinds.

gray_strategy(reflect)
gray_strategy(xor)
gray_strategy(ruler)
gray_strategy(simd VECTORISED)
gray_strategy(dfs)
gray_strategy(xor_autovec VECTORISED)
gray_strategy(loopless)

gray_workload(permanent)
gray_workload(qubo)
gray_workload(weights)
gray_workload(subset_sum)

gray_encoder(per_char)
gray_encoder(fmt)
gray_encoder(lut)
gray_encoder(simd)
gray_encoder(fused)

gray_decimal(snprintf)
gray_decimal(to_chars)
gray_decimal(fmt)
gray_decimal(pairs)
gray_decimal(lut)
gray_decimal(fused)

gray_writer(iostream_endl)
gray_writer(iostream)
gray_writer(stdio)
gray_writer(fmt)
gray_writer(write)
gray_writer(pwrite)
gray_writer(mmap)
gray_writer(direct)
gray_writer(io_uring)
gray_writer(vmsplice)
