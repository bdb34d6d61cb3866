import gc

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

# Hypothesis also draws on the constants in whichever of our modules have been imported, so its
# cases would shift with any edit, and with the choice of tests. It has no setting for this.
assert providers.is_local_module_file
providers.is_local_module_file = lambda path: False

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Spares the collector from walking the modules and the thousands of collected tests."""
    gc.freeze()
    gc.set_threshold(10_000, 5, 5)
