"""Runs cases on the card, through the driver alone, and writes outputs.json.

python3 tests/card/driver.py FOLDER NAME...
"""

import ctypes
import json
import re
import sys
from pathlib import Path
from typing import Any


def run(cuda: ctypes.CDLL, ptx: str, case: dict[str, Any]) -> list[int]:
    def call(name: str, *arguments: object) -> None:
        if status := getattr(cuda, name)(*arguments):
            sys.exit(f"{case['name']}: {name} gave the error {status}")

    def upload(address: ctypes.c_uint64, words: list[int]) -> None:
        host = (ctypes.c_uint32 * len(words))(*words)
        call("cuMemcpyHtoD_v2", address, host, ctypes.c_size_t(4 * len(words)))

    context, module, function = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    call("cuInit", 0)
    call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
    call("cuCtxSetCurrent", context)
    call("cuModuleLoadData", ctypes.byref(module), ptx.encode())
    entry = re.findall(r"\.entry (\w*kernel\w*)", ptx)[0]
    call("cuModuleGetFunction", ctypes.byref(function), module, entry.encode())

    for name, words in case["constants"].items():
        if name in ptx:
            address = ctypes.c_uint64()
            call(
                "cuModuleGetGlobal_v2",
                ctypes.byref(address),
                None,
                module,
                name.encode(),
            )
            upload(address, words)
    buffers = [ctypes.c_uint64() for _ in case["buffers"]]
    for address, words in zip(buffers, case["buffers"].values(), strict=True):
        call("cuMemAlloc_v2", ctypes.byref(address), ctypes.c_size_t(4 * len(words)))
        upload(address, words)

    values = [*buffers, *map(ctypes.c_int, case["sizes"])]
    pointers = (ctypes.c_void_p * len(values))(*map(ctypes.addressof, values))
    call(
        "cuLaunchKernel",
        function,
        *case["grid"],
        *case["block"],
        case["shared"],
        None,
        pointers,
        None,
    )
    output = (ctypes.c_uint32 * len(case["buffers"]["out"]))()
    call("cuMemcpyDtoH_v2", output, buffers[-1], ctypes.c_size_t(4 * len(output)))

    for address in buffers:
        call("cuMemFree_v2", address)
    call("cuModuleUnload", module)
    return list(output)


def main(folder: str, *names: str) -> None:
    cuda = ctypes.CDLL("libcuda.so.1")
    outputs = {}
    for line in Path(folder, "launches.jsonl").read_text().splitlines():
        case = json.loads(line)
        if case["name"] in names:
            outputs[case["name"]] = run(
                cuda, Path(folder, case["name"] + ".ptx").read_text(), case
            )
    Path(folder, "outputs.json").write_text(json.dumps(outputs))


if __name__ == "__main__":
    main(*sys.argv[1:])
