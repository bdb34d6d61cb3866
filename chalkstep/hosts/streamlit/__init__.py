"""The Streamlit app: its pages, and the route by which the player reaches the engine."""
