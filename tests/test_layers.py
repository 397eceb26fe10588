import ast

import pytest

from loadbook.files import PACKAGE

CORE = {"errors", "files", "environment", "series", "horizon", "windows", "forecaster", "origins"}
MAY_IMPORT = {
    "algorithms": set(),
    "data": CORE,
    "evaluation": CORE,
    "models": CORE | {"algorithms"},
    "display": CORE | {"evaluation"},
    "publish": CORE | {"evaluation", "display"},
} | dict.fromkeys(CORE, CORE)


@pytest.mark.parametrize("layer", sorted(MAY_IMPORT))
def test_imports_run_one_way(layer):
    paths = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    imported = {
        f"{node.module}.{alias.name}".split(".")[1]
        for path in paths
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("loadbook")
        for alias in node.names
    }
    assert paths
    assert imported <= MAY_IMPORT[layer] | {layer}
