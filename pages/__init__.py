"""One thin file per page; Streamlit names each page's path after its file."""
