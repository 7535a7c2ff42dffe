"""Hash the code and tables that a training step depends on, by following its imports."""

import ast
import sys
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path

from core.files import file_digest
from core.models.common.manifest import digest

_NOT_TABLES = {".py", ".pyc", ".md", ".typed"}


def code_digest(function: Callable[..., object]) -> str:
    """Return a SHA-256 of `source_files`. Comments, docstrings and formatting do not count."""
    return digest(
        _parse(path.read_bytes())[0] if path.suffix == ".py" else file_digest(path)
        for path in source_files(function)
    )


def source_files(function: Callable[..., object]) -> list[Path]:
    """List the function's module, the project modules that it imports, and their tables.

    Imports are followed at any depth, including those inside functions, but not those made only
    for type checking. A module's tables are the data files in its folder and in data subfolders.
    """
    while isinstance(function, partial):
        function = function.func
    start = Path(str(sys.modules[function.__module__].__file__))
    root = start.parents[function.__module__.count(".") + (start.name == "__init__.py")]
    modules, waiting = {start}, [start]
    while waiting:
        for name in _parse(waiting.pop().read_bytes())[1]:
            if (path := _module_file(root, name)) and path not in modules:
                modules.add(path)
                waiting.append(path)
    tables = {table for folder in {path.parent for path in modules} for table in _tables(folder)}
    return sorted(modules | tables)


@lru_cache(maxsize=1024)
def _parse(source: bytes) -> tuple[str, tuple[str, ...]]:
    """Return a hash of what the source does, and the dotted names that it imports."""
    tree, imported = _RuntimeCode().visit(ast.parse(source)), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            imported += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imported += [f"{node.module}.{alias.name}" for alias in node.names]
    return digest([ast.dump(tree)]), tuple(imported)


class _RuntimeCode(ast.NodeTransformer):
    """Drops docstrings and `if TYPE_CHECKING:` blocks."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else node

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        if isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING":
            return node.orelse
        return self.generic_visit(node)


def _module_file(root: Path, name: str) -> Path | None:
    """Find the file of a module, or of the module that defines a name. None for a library's."""
    path = root.joinpath(*name.split("."))
    for stem in (path, path.parent) if "." in name else (path,):
        for file in (stem.with_suffix(".py"), stem / "__init__.py"):
            # Listing the folder keeps `import Records` from matching records.py on macOS.
            if file.is_file() and any(each.stem == stem.name for each in stem.parent.iterdir()):
                return file
    return None


def _tables(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith((".", "__")):
            continue
        if path.is_file() and path.suffix not in _NOT_TABLES:
            yield path
        elif path.is_dir() and not any(path.glob("*.py")):
            yield from _tables(path)
