"""Import a user's modules from a snapshot, apart from all other code in the process, and note the files they read."""

import builtins
import importlib.util
import linecache
import os
import secrets
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, ClassVar

from tsc.plugins import scan
from tsc.plugins.installed import is_installed_file, is_installed_module, is_library
from tsc.plugins.snapshot import Snapshot, digest, home_of, original

_MARK = "__tsc_namespace__"  # in the builtins of a user's module, and so in every frame of its code


def outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def namespace_of(frame: FrameType) -> "Namespace | None":
    return frame.f_builtins.get(_MARK)


class Namespace:
    """The modules that the files of one folder import. They are in `sys.modules` only while it is the active one.

    A module's `__file__` is the original, so that it reads and writes beside itself as it always did. Once a data
    file there has changed or is gone, the modules are imported anew with the snapshot's folder in that place.
    """

    active: ClassVar["Namespace | None"] = None

    def __init__(self, snapshot: Snapshot, folder: Path, moved: bool) -> None:
        _install_hooks()
        self.snapshot, self.moved, self._folder = snapshot, moved, folder
        self._builtins = {**vars(builtins), "__import__": self._import, _MARK: self}
        self._files: dict[Path, ModuleType] = {}  # those that the user named
        self._modules: dict[str, ModuleType] = {}
        self._names: set[str] = set()  # of its top-level modules
        self._displaced: dict[str, ModuleType] = {}
        self._lines: dict[str, Any] = {}
        self._outer_path: list[str] = []
        self._first: list[str] = []  # what the code put before and after the rest of sys.path
        self._last: list[str] = []

    def load(self, path: Path) -> ModuleType:
        self.activate()
        if path not in self._files:
            module = importlib.util.module_from_spec(self._spec(f"tsc_user_{secrets.token_hex(6)}", path))
            sys.modules[module.__name__] = module
            self.exec_module(module)
            self._files[path] = module
        return self._files[path]

    def close(self) -> None:
        if Namespace.active is self:
            self.deactivate()
        for module in self._files.values():
            sys.modules.pop(module.__name__, None)
        for name in self._lines:
            linecache.cache.pop(name, None)

    def activate(self) -> None:
        if Namespace.active is not self:
            if Namespace.active is not None:
                Namespace.active.deactivate()
            Namespace.active, self._outer_path = self, sys.path[:]
            sys.path[:] = [*self._first, *sys.path, *self._last]
            self._displaced = _take(self._names)
            sys.modules.update(self._modules)
            linecache.cache.update(self._lines)

    def deactivate(self) -> None:
        self._first, self._last = self._added_paths()
        self._modules = _take(self._names)
        sys.modules.update(self._displaced)
        Namespace.active, sys.path[:] = None, self._outer_path

    def _added_paths(self) -> tuple[list[str], list[str]]:
        rest = sys.path[:]
        for entry in self._outer_path[::-1]:
            with suppress(ValueError):
                rest[len(rest) - 1 - rest[::-1].index(entry)] = ""
        start = rest.index("") if "" in rest else 0
        return rest[:start], [entry for entry in rest[start:] if entry]

    def _search_path(self) -> list[Path]:
        first, last = self._added_paths()
        entries = [original(Path(os.path.abspath(entry))) for entry in (*first, str(self._folder), *last, *sys.path)]
        return [entry for entry in entries if entry == self._folder or not is_library(entry)]

    def _source(self, folder: Path, name: str) -> Path | None:
        return next(filter(self.snapshot.has, (folder / name / "__init__.py", folder / f"{name}.py")), None)

    def _is_folder(self, path: Path) -> bool:
        return os.path.isdir(path) or self.snapshot.copy_of(path).is_dir()

    def _locate(self, name: str) -> Path | None:
        """The folder with the top-level module `name`, if that is the user's own."""
        key = f"{self._folder}: {name}"
        if known := self.snapshot.table("imports").get(key):
            return Path(known)
        if is_installed_module(name):
            return None
        folders = self._search_path()
        found = [folder for folder in folders if self._source(folder, name)]
        # A folder without __init__.py is a package only if nothing else has its name.
        if not found and not any(f.find_spec(name, None) for f in sys.meta_path if f not in (_Finder, PathFinder)):
            found = [folder for folder in folders if self._is_folder(folder / name)]
        return Path(self.snapshot.note("imports", key, str(found[0]))) if found else None

    def _claim(self, name: str) -> None:
        """Put aside a module of this name that a notebook, say, has imported."""
        if name not in self._names:
            self._names.add(name)
            self._displaced |= _take({name})

    def _import(self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        self.activate()
        top = name.partition(".")[0]
        if not level and top in sys.modules and top not in self._names and top not in sys.stdlib_module_names:
            file = getattr(sys.modules[top], "__file__", None)
            if not (file and is_installed_file(file)) and self._locate(top):
                self._claim(top)
        return builtins.__import__(name, globals, locals, fromlist, level)

    def find_spec(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        self.activate()
        top, last = name.partition(".")[0], name.rpartition(".")[2]
        if path is not None:
            folders = [original(Path(os.path.abspath(entry))) for entry in path] if top in self._names else []
        elif folder := self._locate(name):
            self._claim(name)
            folders = [folder]
        else:  # a compiled module may lie beside the file
            spec = None if is_installed_module(name) else PathFinder.find_spec(name, [str(self._folder)])
            return spec if spec and spec.origin else None
        for folder in folders:
            if source := self._source(folder, last):
                return self._spec(name, source)
        if portions := [str(self._place(folder / last)) for folder in folders if self._is_folder(folder / last)]:
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = portions
            return spec
        return None

    def _place(self, path: Path) -> Path:
        return self.snapshot.copy_of(path) if self.moved else path

    def _spec(self, name: str, source: Path) -> ModuleSpec:
        loader: Any = _Loader(self, name, str(self._place(source)))
        package = [str(self._place(source).parent)] if source.name == "__init__.py" else None
        spec = importlib.util.spec_from_file_location(
            name, self._place(source), loader=loader, submodule_search_locations=package
        )
        assert spec is not None
        return spec

    def exec_module(self, module: ModuleType) -> None:
        """From the text each time: cached bytecode misses an edit within the same second."""
        path = original(Path(str(module.__file__)))
        self.snapshot.keep(path, "modules")
        source = self.snapshot.copy_of(path).read_bytes()
        vars(module)["__builtins__"] = self._builtins
        with suppress(SyntaxError, UnicodeError):  # for tracebacks; compile says what is wrong
            lines = importlib.util.decode_source(source).splitlines(keepends=True)
            linecache.cache[str(path)] = self._lines[str(path)] = (len(source), None, lines, str(path))
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))

    def keep_all(self, path: Path, texts: Iterable[str]) -> None:
        """Copy what the loaded file `path` may import or read later. `texts` are options that may name files."""
        snapshot, waiting, seen, texts = self.snapshot, [path], set(), set(texts)
        while waiting or (waiting := [Path(name) for name in snapshot.table("modules") if Path(name) not in seen]):
            if (path := waiting.pop()) in seen:
                continue
            seen.add(path)
            snapshot.keep(path, "modules")
            found = scan.mentions(snapshot.copy_of(path).read_bytes())
            texts |= found.texts
            named = scan.folders_named(found.texts, [*path.parents[:2], Path.cwd()])
            for level, dotted in found.imports:
                parts = dotted.split(".")
                if level:
                    folders = list(path.parents[level - 1 : level])
                elif folder := self._locate(parts[0]):
                    self._claim(parts[0])
                    folders = [folder]
                else:  # a function may extend sys.path before it imports
                    folders = [] if is_installed_module(parts[0]) else named
                sources = (self._source(f.joinpath(*parts[:n]), part) for f in folders for n, part in enumerate(parts))
                waiting += filter(None, sources)
        homes = {path.parent for path in seen}
        near = scan.folders_named(texts, {*homes, *(home.parent for home in homes), Path.cwd()})
        inner = [folder for folder in near if folder in homes or not any(folder in home.parents for home in homes)]
        for file in {*scan.files_named(texts, near), *scan.weights_named(texts, inner)} - seen:
            if not is_installed_file(file):
                self._record(file)

    def _record(self, path: Path) -> str:
        """Only files near the code are copied, and no hidden ones, which may hold a library's passwords."""
        for module in self.snapshot.table("modules"):
            above = Path(module).parent.parent
            if above in path.parents:
                base = Path(module).parent if Path(module).parent in path.parents else above
                if not any(part.startswith(".") for part in path.relative_to(base).parts):
                    return self.snapshot.keep(path, "data")
        return self.snapshot.note("elsewhere", str(path), digest(path))

    def opens(self, name: str, flags: int) -> None:
        """The user's code is about to open a file."""
        opened = Path(os.path.abspath(name))
        if opened.parent.name == "__pycache__":
            if not flags & os.O_WRONLY and opened.suffix == ".pyc":
                self._reads(str(opened.parent.parent / f"{opened.name.partition('.')[0]}.py"))
        elif name not in sys.path and not os.path.isdir(opened) and not flags & os.O_EXCL:  # a temporary file or lock
            if not flags & (os.O_WRONLY | os.O_TRUNC):
                self._reads(name)
            if flags & (os.O_WRONLY | os.O_RDWR):
                self._writes(opened)

    def _reads(self, name: str) -> None:
        snapshot, opened = self.snapshot, Path(os.path.abspath(name))
        path = original(opened)
        if snapshot.note("uses", str(path), "read") != "read":
            snapshot.note("reread", str(path), "")
        elif path != opened:
            snapshot.keep(path, "data")
            if not opened.exists() and path.is_file():  # too large to copy
                _link(opened, path)
        elif str(path) not in snapshot.table("written"):
            known = self._record(path) if os.path.isabs(name) else snapshot.note("elsewhere", name, digest(path))
            if known != digest(path):
                snapshot.note("unsteady", str(path), "")

    def _writes(self, opened: Path) -> None:
        path = original(opened)
        self.snapshot.note("written", str(path), "")
        if self.snapshot.note("uses", str(path), "write") == "write" and path != opened:
            opened.parent.mkdir(parents=True, exist_ok=True)
            if os.access(path.parent, os.W_OK) and path.exists():
                _link(opened, path)  # others may be adding to the same log


def _link(copy: Path, path: Path) -> None:
    with suppress(OSError):
        copy.parent.mkdir(parents=True, exist_ok=True)
        if not copy.is_symlink():
            copy.unlink(missing_ok=True)
            copy.symlink_to(path)


def _take(names: set[str]) -> dict[str, ModuleType]:
    """Remove top-level modules and their submodules from `sys.modules`."""
    return {name: sys.modules.pop(name) for name in list(sys.modules if names else ()) if name.split(".")[0] in names}


class _Loader(SourceFileLoader):
    """Its base class serves `importlib.resources` and `pkgutil.get_data`."""

    def __init__(self, namespace: Namespace, name: str, path: str) -> None:
        super().__init__(name, path)
        self._namespace = namespace

    def exec_module(self, module: ModuleType) -> None:
        self._namespace.exec_module(module)


class _Finder:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """Serves imports by a user's code, or by a library that it calls, but not a library's own while it loads."""
        for frame in outwards(sys._getframe(1)):
            if namespace := namespace_of(frame):
                return namespace.find_spec(name, path)
            if frame.f_code.co_name == "<module>":
                break
        return None


_COMPILERS = ("tsc.kernels", "numba")  # their locks and machine code are no input of the code that calls a kernel


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or Namespace.active is None or isinstance(arguments[0], int):
        return
    for frame in outwards(sys._getframe().f_back):
        package = frame.f_globals.get("__package__") or ""
        if (package == __package__ and frame.f_code.co_name != "_import") or package.startswith(_COMPILERS):
            return  # our own reading
        if namespace := namespace_of(frame):
            name = os.fsdecode(arguments[0])
            if not is_installed_file(os.path.abspath(name)) or home_of(Path(name)):
                namespace.opens(name, arguments[2])
            return


@cache
def _install_hooks() -> None:
    sys.meta_path.insert(0, _Finder)
    sys.addaudithook(_audit)
