"""Stands in for PyTorch and the driver, so that a file sees the GPU that it is compiled for.

An installed PyTorch is not used either: it would describe this machine's GPU.
"""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

import triton
from triton.backends.compiler import GPUTarget
from triton.backends.nvidia.compiler import get_ptxas

_known: dict[str, Any] = {}


class Unknown(ModuleType):
    """Something of PyTorch's. It can be passed around, but nothing may be decided by it."""

    def __getattr__(self, name: str) -> Any:
        path = f"{self.__name__}.{name}"
        if path not in _known and name.startswith("__"):
            raise AttributeError(name)
        return _known.setdefault(path, Unknown(path))

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return _known.get(self.__name__ + "()", Unknown(self.__name__ + "()"))

    def __getitem__(self, key: Any) -> Unknown:
        return self

    __or__ = __ror__ = __getitem__

    def __mro_entries__(self, bases: Any) -> tuple[type, ...]:
        return ()

    def __eq__(self, other: object) -> bool:
        # Two names such as torch.float16 can be told apart. The result of a call cannot.
        if "()" in self.__name__ or not isinstance(other, Unknown):
            self._refuse()
        return self is other

    def __hash__(self) -> int:
        return id(self)

    def _refuse(self, *others: Any) -> NoReturn:
        raise RuntimeError(f"{self.__name__} is not known without PyTorch and a GPU")

    __bool__ = __iter__ = __index__ = __float__ = __str__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __mul__ = __rmul__ = __floordiv__ = _refuse


class _Importer(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_torch = name.partition(".")[0] == "torch"
        return ModuleSpec(name, self, is_package=True) if is_torch else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return Unknown(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def pretend(capability: int) -> GPUTarget:
    """Makes a GPU of this compute capability, such as 90, the current one."""
    target = GPUTarget("cuda", capability, 32)
    major, minor = divmod(capability, 10)
    _known.update(
        {
            "driver.get_current_target()": target,
            "driver.get_current_device()": 0,
            "torch.__version__": "2.9.0",
            "torch.version.cuda": "12.8",
            "torch.version.hip": None,
            "torch.cuda.is_available()": True,
            "torch.cuda.is_bf16_supported()": major >= 8,
            "torch.cuda.current_device()": 0,
            "torch.cuda.device_count()": 1,
            "torch.cuda.get_device_capability()": (major, minor),
            "torch.cuda.get_device_properties().major": major,
            "torch.cuda.get_device_properties().minor": minor,
        }
        | {f"torch.{other}.is_available()": False for other in ("xpu", "npu", "mlu", "mps")}
    )
    sys.meta_path.insert(0, _Importer())
    triton.runtime.driver.set_active(Unknown("driver"))
    # Files set TRITON_INTERPRET to run without a GPU, and would then not be compiled.
    triton.knobs.runtime.interpret = False
    return target


def start(folder: Path, capability: int) -> tuple[str, list[str]]:
    """Returns the compiler's name and its files, and tells warpsweep that it is usable."""
    if tuple(int(part) for part in triton.__version__.split(".")[:2]) < (3, 6):
        sys.exit(f"it has Triton {triton.__version__}")
    # conda-forge's Triton brings no ptxas, and seeks that of its environment on the PATH.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ.get("PATH", "")
    home = Path(triton.__file__).parent
    if not (home / "backends/nvidia/bin/ptxas-blackwell").exists():
        os.environ.setdefault("TRITON_PTXAS_BLACKWELL_PATH", shutil.which("ptxas") or "")
    ptxas = get_ptxas(capability)
    name = f"Triton {triton.__version__}, ptxas {ptxas.version}"
    (folder / "started").write_text(name)
    # An installer's record has a digest of each of the package's files.
    records = home.parent.glob("*triton*-info/RECORD")
    return name, [ptxas.path, triton.__file__, *map(str, records)]


if __name__ == "__main__":
    start(Path(sys.argv[1]), 80)
