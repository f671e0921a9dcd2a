#!/usr/bin/env python3
"""Prints the PTX of a CUDA source. scripts/ptx calls it.

It uses the library NVRTC, because NVIDIA's packages of CUDA 12.0 on PyPI have no nvcc.

usage: scripts/compile_kernels.py FILE.cu
"""

import sys
from ctypes import CDLL, byref, c_char_p, c_size_t, c_void_p, create_string_buffer
from pathlib import Path

OPTIONS = [b"--std=c++17", b"--gpu-architecture=compute_70"]


def main() -> None:
    nvrtc, program = CDLL("libnvrtc.so.12"), c_void_p()

    def output(name: str) -> str:
        size = c_size_t()
        nvrtc[f"nvrtcGet{name}Size"](program, byref(size))
        text = create_string_buffer(size.value)
        nvrtc[f"nvrtcGet{name}"](program, text)
        return text.value.decode()

    source = Path(sys.argv[1]).read_bytes()
    options = (c_char_p * len(OPTIONS))(*OPTIONS)
    failed = nvrtc.nvrtcCreateProgram(
        byref(program), source, b"kernels.cu", 0, None, None
    ) or nvrtc.nvrtcCompileProgram(program, len(OPTIONS), options)
    warnings = output("ProgramLog")
    if failed or warnings:
        sys.exit(warnings or f"NVRTC failed with error {failed}")
    print(output("PTX"), end="")


if __name__ == "__main__":
    main()
