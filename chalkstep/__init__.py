"""Step forwards and backwards through machine-learning algorithms, arithmetic included."""

from pathlib import Path

# In a checkout, algorithms/ and sample_data/ lie beside this folder. The links to them in here
# serve editors and checkers, but Git for Windows makes no links.
if not Path(__path__[0], "algorithms").is_dir():
    __path__.append(str(Path(__path__[0]).parent))
