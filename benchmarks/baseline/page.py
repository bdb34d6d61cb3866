"""The plain way to build such a page: `st.slider` and `st.plotly_chart`, in a fragment.

It shows a 300-step field over `size` points, computed once and cached, under the app's config.
"""

from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st

STEPS = 300
AXIS = np.linspace(-5, 5, 64)


@st.cache_resource
def trace(size: int) -> tuple[Any, Any, Any]:
    random = np.random.RandomState(0)
    labels = np.arange(size) % 2
    points = random.normal(0, 1.2, (size, 2)) + 3 * labels[:, None] - 1.5
    nodes = np.stack(np.meshgrid(AXIS, AXIS), axis=-1)
    rows = random.randint(size, size=STEPS)
    bumps = [(2 * labels[i] - 1) * np.exp(-((nodes - points[i]) ** 2).sum(-1) / 4) for i in rows]
    return points, labels, np.cumsum(bumps, axis=0)


@st.fragment
def stepper(size: int) -> None:
    points, labels, fields = trace(size)
    step = st.slider("Step", 0, STEPS - 1, 10)
    field = go.Contour(x=AXIS, y=AXIS, z=fields[step], showscale=False, ncontours=8, opacity=0.5)
    dots = go.Scatter(x=points[:, 0], y=points[:, 1], mode="markers", marker={"color": labels})
    st.plotly_chart(go.Figure([field, dots], {"title": f"step {step}", "height": 540}), key="chart")


stepper(int(st.query_params.get("size", 200)))
