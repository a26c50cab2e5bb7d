# All the files that clang can see while it compiles a kernel. With `fallthrough` off, no other file exists.
version: 0
fallthrough: false
use-external-names: false
overlay-relative: true
roots:
  - {type: file, name: kernel.cu, external-contents: kernel.cu}
  - type: directory
    name: /cuda
    contents:
      - {type: file, name: prelude.cuh, external-contents: prelude.cuh}
      - {type: file, name: types.cuh, external-contents: types.cuh}
      - {type: file, name: threads.cuh, external-contents: threads.cuh}
      - {type: file, name: atomics.cuh, external-contents: atomics.cuh}
      - {type: file, name: intrinsics.cuh, external-contents: intrinsics.cuh}
      - {type: file, name: maths.cuh, external-contents: maths.cuh}
      - {type: file, name: host.cuh, external-contents: host.cuh}
      - {type: file, name: cuda.h, external-contents: stand_in.cuh}
      - {type: file, name: cuda_runtime.h, external-contents: stand_in.cuh}
      - {type: file, name: cuda_runtime_api.h, external-contents: stand_in.cuh}
      - {type: file, name: device_launch_parameters.h, external-contents: stand_in.cuh}
      - {type: file, name: device_functions.h, external-contents: stand_in.cuh}
      - {type: file, name: device_atomic_functions.h, external-contents: stand_in.cuh}
      - {type: file, name: math_functions.h, external-contents: stand_in.cuh}
      - {type: file, name: math_constants.h, external-contents: stand_in.cuh}
      - {type: file, name: vector_types.h, external-contents: stand_in.cuh}
      - {type: file, name: vector_functions.h, external-contents: stand_in.cuh}
      - {type: file, name: assert.h, external-contents: stand_in.cuh}
      - {type: file, name: cassert, external-contents: stand_in.cuh}
      - {type: file, name: float.h, external-contents: stand_in.cuh}
      - {type: file, name: cfloat, external-contents: stand_in.cuh}
      - {type: file, name: limits.h, external-contents: stand_in.cuh}
      - {type: file, name: climits, external-contents: stand_in.cuh}
      - {type: file, name: math.h, external-contents: stand_in.cuh}
      - {type: file, name: cmath, external-contents: stand_in.cuh}
      - {type: file, name: stdbool.h, external-contents: stand_in.cuh}
      - {type: file, name: stddef.h, external-contents: stand_in.cuh}
      - {type: file, name: cstddef, external-contents: stand_in.cuh}
      - {type: file, name: stdint.h, external-contents: stand_in.cuh}
      - {type: file, name: cstdint, external-contents: stand_in.cuh}
      - {type: file, name: inttypes.h, external-contents: stand_in.cuh}
      - {type: file, name: stdio.h, external-contents: stand_in.cuh}
      - {type: file, name: cstdio, external-contents: stand_in.cuh}
      - {type: file, name: stdlib.h, external-contents: stand_in.cuh}
      - {type: file, name: cstdlib, external-contents: stand_in.cuh}
      - {type: file, name: string.h, external-contents: stand_in.cuh}
      - {type: file, name: cstring, external-contents: stand_in.cuh}
      - {type: file, name: time.h, external-contents: stand_in.cuh}
      - {type: file, name: ctime, external-contents: stand_in.cuh}
      - {type: file, name: algorithm, external-contents: stand_in.cuh}
      - {type: file, name: iomanip, external-contents: stand_in.cuh}
      - {type: file, name: iostream, external-contents: stand_in.cuh}
      - {type: file, name: limits, external-contents: stand_in.cuh}
      - {type: file, name: utility, external-contents: stand_in.cuh}
      - {type: file, name: vector, external-contents: stand_in.cuh}
