"""What each step looks like and says. Nothing here knows Streamlit."""
