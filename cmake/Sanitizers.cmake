# Builds everything with AddressSanitizer and UndefinedBehaviorSanitizer. The preset `sanitize` sets this up.
option(KERNELSCOPE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
if(NOT KERNELSCOPE_SANITIZE)
  return()
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${sanitizers};-fno-omit-frame-pointer;-g1;-D_GLIBCXX_ASSERTIONS>")
# Checked loops cannot be vectorised, and Clang warns of what libstdc++ 12 does inside std::stable_sort.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-pass-failed;-Wno-deprecated-declarations>")
add_link_options(${sanitizers})
