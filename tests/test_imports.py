from graphlib import TopologicalSorter

import grimp


def test_no_circle_runs_through_a_package_itself():
    """The import linter compares siblings, and so does not see what `__init__` imports."""
    graph = grimp.build_graph("mdswidget", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)
