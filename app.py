import streamlit as st

from chalkstep.hosts.streamlit import frame, server

# Streamlit imports this file to find the server, and then runs it as the home page.
if __name__ == "__main__":
    frame.home_page()
else:
    app = st.App(__file__, routes=server.routes(), lifespan=server.lifespan)
