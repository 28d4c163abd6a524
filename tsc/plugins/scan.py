"""What a module's text says that it may import or read later."""

import ast
import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

# Their names are often put together at run time, and some loaders open them without Python's knowledge.
_WEIGHTS = (".safetensors", ".onnx", ".h5", ".pt", ".pth", ".npy", ".npz")
_SAVERS = ("save", "save_file")
_LONGEST_NAME = 1000


class Mentions(NamedTuple):
    imports: list[tuple[int, str]]  # the leading dots and the dotted name
    texts: set[str]


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Without what only a script runs, and without calls such as torch.save, whose files are no inputs."""
    if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in _SAVERS:
        return
    yield node
    script = isinstance(node, ast.If) and ast.unparse(node.test) == "__name__ == '__main__'"
    for child in node.orelse if script and isinstance(node, ast.If) else ast.iter_child_nodes(node):
        yield from _nodes(child)


def mentions(source: bytes) -> Mentions:
    found = Mentions([], set())
    try:
        nodes = list(_nodes(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):  # importing it will say so
        return found
    for node in nodes:
        match node:
            case ast.Import(names=names):
                found.imports.extend((0, alias.name) for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                found.imports.extend((level, f"{module or ''}.{alias.name}".lstrip(".")) for alias in names)
            case ast.Call(func=function, args=[ast.Constant(value=str(name)), *_]):
                if ast.unparse(function).endswith(("import_module", "__import__")) and name[:1].isidentifier():
                    found.imports.append((0, name))
            case ast.Constant(value=str(text)) if 0 < len(text) < _LONGEST_NAME and text.isprintable():
                found.texts.add(text)
    return found


def folders_named(texts: Iterable[str], start: Iterable[Path]) -> list[Path]:
    """`start`, and the folders that up to three of `texts` lead to from there, as in HERE / "data" / "new"."""
    names = [text for text in texts if text.strip("/\\")]
    folders = dict.fromkeys(start)
    for _ in range(3):
        paths = [Path(os.path.normpath(folder / name)) for folder in folders for name in names]
        folders |= dict.fromkeys(filter(os.path.isdir, paths))
    return list(folders)


def files_named(texts: Iterable[str], folders: Iterable[Path]) -> Iterator[Path]:
    for folder in folders:
        for text in texts:
            paths = [Path(os.path.normpath(folder / name)) for name in (text, text.lstrip("/"))]
            yield from filter(os.path.isfile, paths)


def weights_named(texts: Iterable[str], folders: Iterable[Path]) -> Iterator[Path]:
    """The files that a part of a name may stand for, as in f"{signal}.npy" or "*.npy"."""
    for text in texts:
        ending = text.rpartition("}")[2].rpartition("*")[2].rpartition("%s")[2].rpartition("%d")[2]
        if ending.endswith(_WEIGHTS) and "/" not in ending and (ending != text or not text[0].isalnum()):
            yield from (path for folder in folders for path in folder.glob(f"*{glob.escape(ending)}"))
