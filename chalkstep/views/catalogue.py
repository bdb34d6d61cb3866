"""Every algorithm that has a page, in the order of the course."""

from importlib import import_module
from pkgutil import iter_modules

from chalkstep import views
from chalkstep.inputs.dataset import BadInput, excerpt

from .core.view import View

for module in iter_modules(views.__path__, "chalkstep.views."):
    import_module(module.name)

VIEWS: dict[str, type[View]] = {
    view.name: view for view in sorted(View.__subclasses__(), key=lambda view: view.order)
}


def view_named(name: str) -> type[View]:
    if name not in VIEWS:
        raise BadInput(f"There is no page called {excerpt(name)}.")
    return VIEWS[name]
